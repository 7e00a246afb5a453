package io.lockstep.conformance.tpc;

import static java.util.stream.Collectors.joining;

import io.lockstep.examples.support.GeneratedRows;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** TPC-DS tables. The generator gives text, which Spark casts. */
final class TpcdsRows {
  private TpcdsRows() {}

  static Dataset<Row> of(SparkSession spark, String name, double scale) {
    Table table = Table.getTable(name);
    List<Column> columns = Arrays.asList(table.getColumns());
    String text = columns.stream().map(each -> each.getName() + " STRING").collect(joining(", "));
    return GeneratedRows.inParts(spark, text, (part, parts) -> rows(table, scale, part, parts))
        .selectExpr(columns.stream().map(TpcdsRows::cast).toArray(String[]::new));
  }

  private static Iterator<Row> rows(Table table, double scale, int part, int parts) {
    Session session =
        Session.getDefaultSession()
            .withScale(scale)
            .withTable(table)
            .withParallelism(parts)
            .withChunkNumber(part);
    return StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
        .map(rowAndChildren -> RowFactory.create(rowAndChildren.getFirst().toArray()))
        .iterator();
  }

  private static String cast(Column column) {
    // Spark's query texts follow an edition of the specification that had no suffix here.
    String name = column.getName().replace("c_last_review_date_sk", "c_last_review_date");
    return "CAST(%s AS %s) AS %s".formatted(column.getName(), sqlType(column.getType()), name);
  }

  private static String sqlType(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> "STRING";
    };
  }
}
