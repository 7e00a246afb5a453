package io.lockstep.spark.table.format;

import org.apache.hadoop.fs.Path;

/** The manifest may be published, now or later, so the files that it names must be kept. */
public final class CommitUnknownException extends TableException {
  private static final long serialVersionUID = 1;

  CommitUnknownException(Path manifest, Exception cause) {
    super(
        "The file system did not confirm the commit of "
            + manifest
            + " ("
            + cause
            + "). The table is whole, with or without this change: check which before you repeat it.",
        cause);
  }
}
