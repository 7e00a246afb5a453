package io.lockstep.benchmarks.query;

import io.lockstep.examples.support.StoredTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** A running engine. */
interface Session extends AutoCloseable {
  void register(StoredTable table) throws SQLException;

  /** Runs a query from its text, and returns the values of its one row as text. */
  List<String> collect(String sql) throws SQLException;

  /** Runs a query from its text, and puts its rows in place of a folder's, in default Parquet. */
  void write(String sql, Path folder) throws SQLException;

  /** The join operators in the plan of the last query. */
  List<String> lastJoins() throws SQLException;

  @Override
  void close() throws SQLException;
}
