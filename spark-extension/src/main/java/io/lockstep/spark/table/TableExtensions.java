package io.lockstep.spark.table;

import io.lockstep.spark.shim.Changes40;
import io.lockstep.spark.table.sql.CatalogStatements;
import io.lockstep.spark.table.sql.Inserts;
import io.lockstep.spark.table.sql.MaintenanceFunctions;
import io.lockstep.spark.table.sql.Snapshots;
import io.lockstep.spark.table.sql.TableNames;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** The data source's part of the session extension. No setting may switch it off. */
public final class TableExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  /** The class that users name, which calls this one. */
  static final String PUBLIC_NAME = "io.lockstep.spark.LockstepExtensions";

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Changes40.injectBeforeResolution(extensions, TableNames::new);
    extensions.injectResolutionRule(spark -> new Inserts());
    extensions.injectPostHocResolutionRule(CatalogStatements::new);
    extensions.injectPreCBORule(spark -> new Snapshots());
    MaintenanceFunctions.inject(extensions);
    return BoxedUnit.UNIT;
  }

  static boolean isIn(SparkSession spark) {
    return spark
        .sessionState()
        .analyzer()
        .extendedResolutionRules()
        .exists(Inserts.class::isInstance);
  }
}
