package io.lockstep.spark.table.format;

import java.util.List;
import java.util.UUID;

/**
 * One version of a table.
 *
 * @param tableId tells a table from an earlier one in the same folder
 * @param commitId tells this manifest from every other, committed or not
 * @param sweptBefore a write that began before this time may have lost files to a vacuum
 */
public record Manifest(
    String tableId,
    long version,
    String commitId,
    long sweptBefore,
    Definition definition,
    List<DataFile> files) {

  /** What precedes the first version of a new table. */
  public static Manifest unborn(Definition definition) {
    return new Manifest(newId(), 0, newId(), 0, definition, List.of());
  }

  public Manifest next(Definition nextDefinition, List<DataFile> nextFiles) {
    return new Manifest(tableId, version + 1, newId(), sweptBefore, nextDefinition, nextFiles);
  }

  /** The next version, which bars the commit of {@code write} and of all that began before it. */
  public Manifest barring(WriteId write) {
    long bar = Math.max(sweptBefore, write.startMillis() + 1);
    return new Manifest(tableId, version + 1, newId(), bar, definition, files);
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }
}
