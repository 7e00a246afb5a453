package io.lockstep.spark.explain;

import io.lockstep.spark.shim.Queries;
import io.lockstep.spark.shim.Scala;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import scala.Tuple3;

/** {@code SELECT * FROM lockstep_reasons('SELECT ...')}: plans the query, and does not run it. */
public final class ReasonsFunction {
  private static final String NAME = "lockstep_reasons";
  private static final StructType COLUMNS =
      new StructType()
          .add("what", DataTypes.StringType)
          .add("tables", DataTypes.StringType)
          .add("why", DataTypes.StringType);

  private ReasonsFunction() {}

  public static void inject(SparkSessionExtensions extensions) {
    extensions.injectTableFunction(
        new Tuple3<>(
            new FunctionIdentifier(NAME),
            new ExpressionInfo(ReasonsFunction.class.getName(), NAME),
            arguments -> reasons(Scala.list(arguments))));
  }

  private static LogicalPlan reasons(List<Expression> arguments) {
    Expression query = arguments.size() == 1 ? arguments.get(0) : null;
    Object text =
        query != null && query.foldable() && query.dataType() instanceof StringType
            ? query.eval(null)
            : null;
    if (text == null) {
      throw new IllegalArgumentException(
          NAME
              + " takes one string, the text of a query: SELECT * FROM "
              + NAME
              + "('SELECT ...').");
    }
    List<Row> rows =
        Reason.in(Queries.planWithoutRunning(text.toString())).stream()
            .map(reason -> RowFactory.create(reason.what(), reason.tables(), reason.why()))
            .toList();
    return LocalRelation.fromExternalRows(
        Scala.seq(DataTypeUtils.toAttributes(COLUMNS)), Scala.seq(rows));
  }
}
