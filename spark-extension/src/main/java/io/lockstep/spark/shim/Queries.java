package io.lockstep.spark.shim;

import io.lockstep.kernels.keys.Unchecked;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SessionState;

/** Plans SQL text in the active session. */
public final class Queries {
  private Queries() {}

  /** A command, too, is only planned. */
  public static SparkPlan planWithoutRunning(String sql) {
    SessionState state = SparkSession.active().sessionState();
    try {
      return state
          .executePlan(state.sqlParser().parsePlan(sql), CommandExecutionMode.SKIP())
          .executedPlan();
    } catch (ParseException e) {
      throw Unchecked.raise(e);
    }
  }
}
