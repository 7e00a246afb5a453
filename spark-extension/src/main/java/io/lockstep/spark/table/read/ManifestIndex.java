package io.lockstep.spark.table.read;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Io;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.PartitionValues;
import io.lockstep.spark.table.format.TableFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/** The files of one version of a table. Spark plans from it and asks the file system nothing. */
public final class ManifestIndex implements FileIndex {
  private static final Logger LOG = LoggerFactory.getLogger(ManifestIndex.class);

  /** The files of one partition. */
  public record Partition(InternalRow values, List<DataFile> files) {}

  private final TableFolder folder;
  private final Path secondRoot;
  private final boolean pinned;
  private volatile Snapshot snapshot;

  private record Snapshot(Manifest manifest, long bytes) {}

  /**
   * Takes a second root because Spark's own INSERT would delete the folder or add files that no
   * manifest names, and it refuses a relation with two.
   */
  public ManifestIndex(TableFolder folder, Manifest manifest, Path secondRoot) {
    this(folder, new Snapshot(manifest, DataFile.bytes(manifest.files())), secondRoot, false);
  }

  private ManifestIndex(TableFolder folder, Snapshot snapshot, Path secondRoot, boolean pinned) {
    this.pinned = pinned;
    this.folder = folder;
    this.snapshot = snapshot;
    this.secondRoot = secondRoot;
  }

  /** Looks at the index and not at the relation's class, which Spark's copies do not keep. */
  public static Optional<ManifestIndex> of(LogicalPlan plan) {
    return plan instanceof LogicalRelation node
            && node.relation() instanceof HadoopFsRelation relation
            && relation.location() instanceof ManifestIndex index
        ? Optional.of(index)
        : Optional.empty();
  }

  public TableFolder folder() {
    return folder;
  }

  public Manifest manifest() {
    return snapshot.manifest();
  }

  /** A copy for one query, out of reach of a refresh, that reports the size that it will read. */
  public ManifestIndex pinned(long bytesToRead) {
    return new ManifestIndex(folder, new Snapshot(manifest(), bytesToRead), secondRoot, true);
  }

  /** The partitions that pass all the filters, which read only partition columns. */
  public List<Partition> partitions(List<Expression> filters) {
    Manifest manifest = manifest();
    StructType columns = manifest.definition().partitionSchema();
    BasePredicate wanted = bind(filters, columns);
    Map<List<@Nullable String>, List<DataFile>> byValues =
        manifest.files().stream()
            .collect(
                Collectors.groupingBy(
                    DataFile::partition, LinkedHashMap::new, Collectors.toList()));
    List<Partition> partitions = new ArrayList<>();
    byValues.forEach((texts, files) -> {
      InternalRow values = PartitionValues.decode(texts, columns);
      if (wanted.eval(values)) {
        partitions.add(new Partition(values, files));
      }
    });
    return partitions;
  }

  private static BasePredicate bind(List<Expression> filters, StructType columns) {
    Expression all = filters.stream().reduce(Literal.TrueLiteral(), And::new);
    return Predicate.createInterpreted(
        all.transformUp(
            Scala.everywhere(part ->
                part instanceof AttributeReference column
                    ? new BoundReference(columns.fieldIndex(column.name()), column.dataType(), true)
                    : part)));
  }

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public Seq<PartitionDirectory> listFiles(
      scala.collection.Seq<Expression> partitionFilters,
      scala.collection.Seq<Expression> dataFilters) {
    IntPredicate buckets = BucketPruning.of(manifest().definition(), Scala.list(dataFilters));
    List<PartitionDirectory> directories = new ArrayList<>();
    for (Partition partition : partitions(Scala.list(partitionFilters))) {
      FileStatus[] files =
          partition.files().stream()
              .filter(file -> buckets.test(file.bucket()))
              .map(file -> new FileStatus(file.bytes(), false, 0, 0, 0, folder.path(file)))
              .toArray(FileStatus[]::new);
      directories.add(PartitionDirectory.apply(partition.values(), files));
    }
    return Scala.seq(directories);
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public Seq<PartitionDirectory> listFiles(
      scala.collection.immutable.Seq<Expression> partitionFilters,
      scala.collection.immutable.Seq<Expression> dataFilters) {
    return listFiles(
        (scala.collection.Seq<Expression>) partitionFilters,
        (scala.collection.Seq<Expression>) dataFilters);
  }

  /** Moves to the latest version, if the relation's columns and bucket spec still describe it. */
  @Override
  public void refresh() {
    Definition known = manifest().definition();
    Optional<Manifest> latest = Io.unchecked(() -> folder.log().latest());
    Manifest next = latest.orElse(Manifest.unborn(known));
    if (next.definition().extendsOrEquals(known)) {
      snapshot = new Snapshot(next, DataFile.bytes(next.files()));
    } else {
      LOG.warn("{} has a new layout or schema. Load it again to see it.", folder.root());
    }
  }

  @Override
  public Seq<Path> rootPaths() {
    return Scala.seq(List.of(folder.root(), secondRoot));
  }

  @Override
  public String[] inputFiles() {
    return manifest().files().stream()
        .map(file -> folder.path(file).toUri().toString())
        .toArray(String[]::new);
  }

  @Override
  public long sizeInBytes() {
    return snapshot.bytes();
  }

  @Override
  public StructType partitionSchema() {
    return manifest().definition().partitionSchema();
  }

  /**
   * Lets Spark reuse caches and exchanges between reads of one version, and only of one. A pinned
   * copy differs from its original, or Spark would not put it in its place.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ManifestIndex index
        && pinned == index.pinned
        && folder.root().equals(index.folder.root())
        && manifest().commitId().equals(index.manifest().commitId());
  }

  @Override
  public int hashCode() {
    return folder.root().hashCode();
  }

  @Override
  public String toString() {
    return folder.root() + " version " + manifest().version();
  }
}
