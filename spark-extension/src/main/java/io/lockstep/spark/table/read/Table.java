package io.lockstep.spark.table.read;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.shim.TableSessions;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.format.TableFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * A table's folder as one session reaches it.
 *
 * @param options as the user gave them; those that are Hadoop's, such as credentials, go to Hadoop
 */
public record Table(SparkSession spark, Map<String, String> options, TableFolder folder) {
  public static final String FORMAT = "lockstep";

  public static Table open(SparkSession spark, Map<String, String> options) throws IOException {
    String path = ignoringCase(options).getOrDefault("path", "");
    if (path.isBlank()) {
      throw new TableException(
          "A lockstep table needs exactly one path, its folder: pass it to load(path) or"
              + " save(path). To read several tables, load each and union them.");
    }
    return new Table(
        spark,
        options,
        new TableFolder(
            new Path(path), spark.sessionState().newHadoopConfWithOptions(Scala.map(options))));
  }

  /** A copy of the options, in which neither case nor surrounding spaces matter in a name. */
  public static Map<String, String> ignoringCase(Map<String, String> options) {
    Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.forEach((name, value) -> copy.put(name.strip(), value));
    return copy;
  }

  public Path root() {
    return folder.root();
  }

  public SQLConf conf() {
    return spark.sessionState().conf();
  }

  public HadoopFsRelation relation(ManifestIndex index) {
    Definition definition = index.manifest().definition();
    return new HadoopFsRelation(
        index,
        definition.partitionSchema(),
        definition.dataSchema(),
        Option.apply(
            new BucketSpec(
                definition.buckets(), Scala.seq(definition.key()), Scala.seq(definition.key()))),
        new ParquetFileFormat(),
        Scala.map(options),
        spark);
  }

  /** The rows of these files, to be written again: no setting may let the scan skip a file. */
  public Dataset<Row> everyRow(Definition definition, List<DataFile> files) {
    Map<String, String> strict = ignoringCase(options);
    strict.put(FileSourceOptions.IGNORE_MISSING_FILES(), "false");
    strict.put(FileSourceOptions.IGNORE_CORRUPT_FILES(), "false");
    Manifest manifest = Manifest.unborn(definition).next(definition, files);
    ManifestIndex index = new ManifestIndex(folder, manifest, folder.log().folder());
    return dataFrame(TablePlans.scan(new Table(spark, strict, folder).relation(index)));
  }

  public Dataset<Row> dataFrame(LogicalPlan plan) {
    return TableSessions.dataFrame(spark, plan);
  }
}
