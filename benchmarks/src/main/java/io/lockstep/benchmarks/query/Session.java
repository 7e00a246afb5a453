package io.lockstep.benchmarks.query;

import io.lockstep.examples.support.StoredTable;
import java.sql.SQLException;
import java.util.List;

/** A running engine. */
interface Session extends AutoCloseable {
  void register(StoredTable table) throws SQLException;

  /** Runs a query from its text, and returns the values of its one row as text. */
  List<String> collect(String sql) throws SQLException;

  /** The join operators in the plan of the query that was collected last. */
  List<String> lastJoins() throws SQLException;

  @Override
  void close() throws SQLException;
}
