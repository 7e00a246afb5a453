package io.lockstep.spark.plan;

import io.lockstep.spark.shim.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/** Why a join is left to Spark, and what would change that. It is kept on the logical join. */
public final class Decline extends Exception {
  private static final long serialVersionUID = 1;
  private static final TreeNodeTag<Decline> TAG = new TreeNodeTag<>("lockstep.decline");

  private final String reason;

  /** Spark copies tags to rewritten nodes, for which the reason may no longer hold. */
  private transient int joinIdentity;

  Decline(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public static Optional<String> reasonOf(LogicalPlan join) {
    return Scala.optional(join.getTagValue(TAG)).map(decline -> decline.reason);
  }

  static boolean isRecordedOn(Join join) {
    return Scala.optional(join.getTagValue(TAG))
        .filter(decline -> decline.joinIdentity == System.identityHashCode(join))
        .isPresent();
  }

  void recordOn(Join join) {
    joinIdentity = System.identityHashCode(join);
    join.setTagValue(TAG, this);
  }
}
