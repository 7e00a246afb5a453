package io.lockstep.benchmarks.query;

import io.lockstep.examples.support.StoredTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** DuckDB on two threads, reading the files that Spark wrote. */
final class DuckDbBackend implements Session {
  private static final Pattern JOIN = Pattern.compile("[A-Z_]+_JOIN");

  private final Connection connection;
  private String last = "";

  DuckDbBackend() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    execute("SET threads = 2");
  }

  @Override
  public void register(StoredTable table) throws SQLException {
    execute(
        "CREATE OR REPLACE VIEW %s AS SELECT * FROM read_parquet('%s/*.parquet')"
            .formatted(table.name(), table.files().toString().replace("'", "''")));
  }

  @Override
  public List<String> collect(String sql) throws SQLException {
    last = sql;
    return firstRow(sql);
  }

  @Override
  public void write(String sql, Path folder) throws SQLException {
    last = sql;
    execute(
        "COPY (%s) TO '%s' (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE)"
            .formatted(sql, folder.toString().replace("'", "''")));
  }

  @Override
  public List<String> lastJoins() throws SQLException {
    String plan = String.join(" ", firstRow("EXPLAIN (FORMAT json) " + last));
    return JOIN.matcher(plan).results().map(MatchResult::group).toList();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<String> firstRow(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      if (!rows.next()) {
        throw new SQLException("No row from " + sql);
      }
      List<String> values = new ArrayList<>();
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        values.add(String.valueOf(rows.getObject(column)));
      }
      return values;
    }
  }
}
