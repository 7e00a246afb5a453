package io.lockstep.spark.table.write;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableErrors;
import io.lockstep.spark.table.format.CommitConflictException;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.format.Definition;
import io.lockstep.spark.table.format.Io;
import io.lockstep.spark.table.format.Manifest;
import io.lockstep.spark.table.read.ManifestIndex;
import io.lockstep.spark.table.read.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Each way to write rows to a table, and what each does when another writer was first. */
public final class TableWriter {
  private final Table table;
  private final WriteOptions options;
  private final Dataset<Row> rows;
  private final Definitions definitions;
  private final Optional<Manifest> existing;

  /** The table changed in a way that this write's files do not fit. */
  private static final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  public TableWriter(Table table, Dataset<Row> rows) throws IOException {
    this.table = table;
    this.options = WriteOptions.of(table);
    this.rows = rows;
    this.definitions = new Definitions(table, options, rows.schema());
    this.existing = table.folder().log().latest();
    if (existing.isEmpty()) {
      table.folder().requireRoomForTable();
    }
  }

  public Manifest save(SaveMode mode) throws IOException {
    return switch (mode) {
      case Append -> append();
      case ErrorIfExists -> create().orElseThrow(() -> TableErrors.pathExists(table.root()));
      case Ignore -> create().orElseGet(() -> Io.unchecked(table.folder()::current));
      case Overwrite ->
          options.dynamicOverwrite() && isPartitioned()
              ? replaceWrittenPartitions()
              : replaceTable();
    };
  }

  /** INSERT OVERWRITE, which keeps the table's definition. */
  public Manifest insertOverwrite(PartitionClause clause, boolean onlyIfAbsent) throws IOException {
    Definition definition = fitted();
    if (options.dynamicOverwrite() && clause.size() < definition.partitionBy().size()) {
      return replaceWrittenPartitions();
    }
    Predicate<DataFile> inClause = clause.files(definition, table.conf());
    if (onlyIfAbsent
        && existing.stream().anyMatch(old -> old.files().stream().anyMatch(inClause))) {
      return existing.get();
    }
    return replace(definition, false, written -> inClause);
  }

  /** Checks what an append of these rows would check, and writes nothing. */
  public Definition fitted() {
    return existing.map(old -> definitions.within(old.definition())).orElseGet(this::anew);
  }

  private Definition anew() {
    return definitions.anew(existing.map(Manifest::definition), () -> BucketCount.of(rows));
  }

  private boolean isPartitioned() {
    return !options.partitionBy().orElse(List.of()).isEmpty()
        || existing.stream().anyMatch(old -> !old.definition().partitionBy().isEmpty());
  }

  /** Empty if there is a table already. */
  private Optional<Manifest> create() throws IOException {
    if (existing.isPresent()) {
      return Optional.empty();
    }
    Definition definition = anew();
    try (Transaction transaction = new Transaction(table, Manifest.unborn(definition))) {
      List<DataFile> written = write(transaction, definition);
      return Optional.of(
          transaction.commit(latest -> {
            if (latest.version() > 0) {
              throw new Overtaken();
            }
            return latest.next(definition, written);
          }));
    } catch (Overtaken createdMeanwhile) {
      return Optional.empty();
    }
  }

  private Manifest append() throws IOException {
    Definition definition = fitted();
    try (Transaction transaction = new Transaction(table, base(definition))) {
      List<DataFile> written = write(transaction, definition);
      try {
        return transaction.commit(latest ->
            latest.next(
                common(latest, definition).orElseThrow(Overtaken::new),
                Stream.concat(latest.files().stream(), written.stream()).toList()));
      } catch (Overtaken newLayout) {
        // The query may not give the same rows twice, so they are taken from the files.
        return new TableWriter(table, table.everyRow(definition, written)).append();
      }
    }
  }

  private Manifest replaceTable() throws IOException {
    return replace(anew(), true, written -> file -> true);
  }

  private Manifest replaceWrittenPartitions() throws IOException {
    return replace(
        fitted(),
        false,
        written -> {
          Set<List<@Nullable String>> partitions =
              written.stream().map(DataFile::partition).collect(Collectors.toSet());
          return file -> partitions.contains(file.partition());
        });
  }

  /** Replaces the files in a scope, provided that they are still those that this write saw. */
  private Manifest replace(
      Definition definition, boolean redefine, Function<List<DataFile>, Predicate<DataFile>> scope)
      throws IOException {
    Manifest base = base(definition);
    Manifest seen = oldestVersionRead(base).orElse(base);
    requireUnchanged(seen, base, scope.apply(List.of()));
    try (Transaction transaction = new Transaction(table, base)) {
      List<DataFile> written = write(transaction, definition);
      Predicate<DataFile> replaced = scope.apply(written);
      return transaction.commit(latest -> {
        Definition next =
            redefine
                ? definition
                : common(latest, definition)
                    .orElseThrow(() -> conflict("its layout or schema changed"));
        requireUnchanged(seen, latest, replaced);
        List<DataFile> files = new ArrayList<>(latest.files());
        files.removeIf(replaced);
        files.addAll(written);
        return latest.next(next, files);
      });
    }
  }

  private void requireUnchanged(Manifest seen, Manifest latest, Predicate<DataFile> scope) {
    if (!pathsIn(seen, scope).equals(pathsIn(latest, scope))) {
      throw conflict(
          "the rows that this overwrite replaces changed between version %s, which it saw, and version %s"
              .formatted(seen.version(), latest.version()));
    }
  }

  private static Set<String> pathsIn(Manifest manifest, Predicate<DataFile> scope) {
    return manifest.files().stream().filter(scope).map(DataFile::path).collect(Collectors.toSet());
  }

  /** An overwrite that is computed from the table has not seen what was appended after its read. */
  private Optional<Manifest> oldestVersionRead(Manifest base) {
    List<LogicalPlan> nodes =
        Scala.list(
            rows.queryExecution()
                .analyzed()
                .collectWithSubqueries(Scala.<LogicalPlan>everywhere(node -> node)));
    return nodes.stream()
        .flatMap(node -> ManifestIndex.of(node).stream())
        .filter(index -> index.folder().root().equals(table.root()))
        .map(ManifestIndex::manifest)
        .filter(read -> read.tableId().equals(base.tableId()))
        .min(Comparator.comparingLong(Manifest::version));
  }

  /** The definition that fits both the latest version's files and this write's, if one does. */
  private Optional<Definition> common(Manifest latest, Definition written) {
    if (latest.definition().extendsOrEquals(written)) {
      return Optional.of(latest.definition());
    }
    boolean addsColumns = options.mergeSchema() && written.extendsOrEquals(latest.definition());
    return addsColumns ? Optional.of(written) : Optional.empty();
  }

  private Manifest base(Definition definition) {
    return existing.orElseGet(() -> Manifest.unborn(definition));
  }

  private List<DataFile> write(Transaction transaction, Definition definition) throws IOException {
    return transaction.write(
        rows, definition, options.compression().orElse(definition.compression()));
  }

  private CommitConflictException conflict(String cause) {
    return new CommitConflictException(table.root(), cause);
  }
}
