package io.lockstep.spark.table.format;

import org.apache.hadoop.fs.Path;

/** Another writer got in the way. Nothing was committed, so the operation may be run again. */
public final class CommitConflictException extends TableException {
  private static final long serialVersionUID = 1;

  public CommitConflictException(Path table, String cause) {
    super(
        "Conflict with a concurrent change to the lockstep table at "
            + table
            + ": "
            + cause
            + ". Nothing was committed. Load the table again and repeat the operation.");
  }
}
