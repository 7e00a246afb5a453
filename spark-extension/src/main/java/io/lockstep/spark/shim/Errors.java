package io.lockstep.spark.shim;

import io.lockstep.kernels.keys.Unchecked;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** Raises the errors that Spark would. */
public final class Errors {
  private Errors() {}

  /** Throws Spark's error for a file that cannot be read, which names the file. */
  public static RuntimeException whileReading(PartitionedFile file, Exception failure) {
    Throwable cause =
        failure instanceof UncheckedIOException io
            ? Objects.requireNonNull(io.getCause())
            : failure;
    return Unchecked.raise(Changes40.readError(file, cause));
  }

  /** Throws Spark's error for a file in a bucketed table whose name has no bucket number. */
  public static RuntimeException notABucketFile(PartitionedFile file) {
    return Unchecked.raise(QueryExecutionErrors.invalidBucketFile(file.urlEncodedPath()));
  }
}
