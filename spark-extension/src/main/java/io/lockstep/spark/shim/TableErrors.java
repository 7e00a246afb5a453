package io.lockstep.spark.shim;

import io.lockstep.kernels.keys.Unchecked;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.errors.QueryCompilationErrors;

/**
 * Throws Spark's own errors where callers catch them by class or condition. They are checked in
 * Java, so each method throws, and is typed to stand after {@code throw}.
 */
public final class TableErrors {
  private TableErrors() {}

  public static RuntimeException pathExists(Path path) {
    return Unchecked.raise(QueryCompilationErrors.outputPathAlreadyExistsError(path));
  }

  public static RuntimeException tableExists(TableIdentifier table) {
    return Unchecked.raise(QueryCompilationErrors.tableAlreadyExistsError(table));
  }

  static RuntimeException invalidName(String name) {
    return Unchecked.raise(QueryCompilationErrors.invalidNameForTableOrDatabaseError(name));
  }

  /** Lets the checked exceptions of a call into Spark pass as they are. */
  static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw Unchecked.raise(e);
    }
  }
}
