package io.lockstep.examples.support;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** TPC-H tables, with money as decimals so that sums do not depend on the order of the rows. */
public final class TpchRows {
  private TpchRows() {}

  public static Dataset<Row> of(SparkSession spark, String table, double scale) {
    String columns =
        TpchTable.getTable(table).getColumns().stream()
            .map(column -> column.getColumnName() + " " + sqlType(column))
            .collect(joining(", "));
    return GeneratedRows.inParts(
        spark, columns, (part, parts) -> rows(TpchTable.getTable(table), scale, part, parts));
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    // The generator gives the two fixed tables whole, whichever part is asked for.
    boolean fixed = List.of("nation", "region").contains(table.getTableName());
    Iterable<E> entities =
        fixed && part > 1 ? List.of() : table.createGenerator(scale, part, parts);
    return StreamSupport.stream(entities.spliterator(), false)
        .map(entity -> table.getColumns().stream().map(column -> value(column, entity)).toArray())
        .map(RowFactory::create)
        .iterator();
  }

  private static String sqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(12, 2)";
      case VARCHAR -> "STRING";
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
