package io.lockstep.spark.table.maintain;

import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import io.lockstep.spark.table.format.CommitConflictException;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.format.TableException;
import io.lockstep.spark.table.read.Table;
import io.lockstep.spark.table.write.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Rewrites a table to one file for each bucket and partition, with a new bucket count if asked. */
public final class Compaction {
  public static final StructType COLUMNS =
      new StructType()
          .add("version", LongType)
          .add("buckets", IntegerType)
          .add("files_replaced", IntegerType)
          .add("files_written", IntegerType);

  private final Table table;
  private final Manifest base;
  private final int buckets;
  private final boolean newCount;
  private final List<DataFile> replaced;

  private Compaction(Table table, Manifest base, int buckets) {
    this.table = table;
    this.base = base;
    this.buckets = buckets;
    newCount = buckets != base.definition().buckets();
    replaced = newCount ? base.files() : sharingABucket(base.files());
  }

  public static List<Row> run(Table table, Optional<Integer> buckets) throws IOException {
    Manifest base = table.folder().current();
    return List.of(
        new Compaction(table, base, buckets.orElse(base.definition().buckets())).rewrite());
  }

  private static List<DataFile> sharingABucket(List<DataFile> files) {
    return files.stream()
        .collect(Collectors.groupingBy(file -> List.of(file.partition(), file.bucket())))
        .values()
        .stream()
        .filter(group -> group.size() > 1)
        .flatMap(List::stream)
        .toList();
  }

  private Row rewrite() throws IOException {
    if (replaced.isEmpty() && !newCount) {
      return RowFactory.create(base.version(), buckets, 0, 0);
    }
    Definition definition = base.definition();
    try (Transaction transaction = new Transaction(table, base)) {
      List<DataFile> written =
          transaction.write(
              table.everyRow(definition, replaced),
              definition.withBuckets(buckets),
              definition.compression());
      if (DataFile.rows(written) != DataFile.rows(replaced)) {
        throw new TableException(
            "The files of %s hold %s rows where its manifest says %s, so nothing was compacted. Run lockstep_verify to find the file."
                .formatted(table.root(), DataFile.rows(written), DataFile.rows(replaced)));
      }
      Manifest committed = transaction.commit(latest -> swap(latest, written));
      return RowFactory.create(committed.version(), buckets, replaced.size(), written.size());
    }
  }

  /** Files that were appended meanwhile stay, unless they have the wrong bucket count. */
  private Manifest swap(Manifest latest, List<DataFile> written) {
    Set<DataFile> old = Set.copyOf(replaced);
    List<DataFile> files = new ArrayList<>(latest.files());
    files.removeIf(old::contains);
    if (latest.files().size() - files.size() != old.size()
        || !latest.definition().extendsOrEquals(base.definition())) {
      throw new CommitConflictException(
          table.root(), "an overwrite or another compaction replaced the files being compacted");
    }
    if (newCount && !files.isEmpty()) {
      throw new CommitConflictException(
          table.root(), "rows were appended while the bucket count was being changed");
    }
    files.addAll(written);
    return latest.next(latest.definition().withBuckets(buckets), files);
  }
}
