package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Changes43;
import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableCatalogs;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.table.read.ManifestIndex;
import io.lockstep.spark.table.read.Table;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;

/**
 * Resolves {@code lockstep.`path`}, and makes the name of a catalog table mean its latest version.
 * Within one statement, a name always means the same version.
 */
public final class TableNames extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public TableNames(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(Scala.everywhere(this::resolve));
  }

  private LogicalPlan resolve(LogicalPlan node) {
    if (node instanceof InsertIntoStatement insert
        && insert.table() instanceof UnresolvedRelation target) {
      LogicalPlan resolved = resolve(target);
      return resolved.resolved() ? TablePlans.withTarget(insert, resolved) : insert;
    }
    if (node instanceof UnresolvedRelation relation && !relation.isStreaming()) {
      List<String> name = Scala.list(relation.multipartIdentifier());
      if (isPath(name)) {
        return load(name.get(1), relation);
      }
      forgetKeptVersion(name, relation);
    }
    return node;
  }

  private boolean isPath(List<String> name) {
    if (name.size() != 2
        || !name.get(0).equalsIgnoreCase(Table.FORMAT)
        || !spark.sessionState().conf().runSQLonFile()) {
      return false;
    }
    boolean couldBeTable =
        name.get(1).matches("\\w+")
            && (catalog().databaseExists(name.get(0))
                || spark.sessionState().catalogManager().isCatalogRegistered(name.get(0)));
    return !couldBeTable;
  }

  private LogicalPlan load(String path, UnresolvedRelation relation) {
    LogicalPlan loaded =
        Changes43.oncePerAnalysis(
            List.of("lockstep path", path, relation.options().asCaseSensitiveMap().toString()),
            () ->
                spark
                    .read()
                    .format(Table.FORMAT)
                    .options(relation.options().asCaseSensitiveMap())
                    .load(path)
                    .queryExecution()
                    .analyzed());
    LogicalPlan instance = ((LogicalRelation) loaded).newInstance();
    instance.copyTagsFrom(relation);
    return instance;
  }

  private void forgetKeptVersion(List<String> name, UnresolvedRelation relation) {
    List<String> viewScope = Scala.list(AnalysisContext.get().catalogAndNamespace());
    String database =
        name.size() > 1
            ? name.get(name.size() - 2)
            : viewScope.size() > 1 ? viewScope.get(1) : catalog().getCurrentDatabase();
    TableIdentifier table =
        catalog()
            .qualifyIdentifier(
                new TableIdentifier(name.get(name.size() - 1), Option.apply(database)));
    Changes43.oncePerAnalysis(
        List.of("lockstep name", table.quotedString()),
        () -> {
          if (TableCatalogs.keptRelation(catalog(), table).flatMap(ManifestIndex::of).isPresent()) {
            catalog().invalidateCachedTable(table);
          }
          return relation;
        });
  }

  private SessionCatalog catalog() {
    return spark.sessionState().catalog();
  }
}
