package io.lockstep.spark;

import io.lockstep.spark.compatibility.Compatibility;
import java.util.Optional;
import org.apache.spark.sql.SparkSessionExtensions;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class LockstepExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  private static final Optional<String> PROBLEM =
      Compatibility.problem(
          LockstepExtensions.class.getName(), LockstepExtensions.class.getClassLoader());

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (PROBLEM.isPresent()) {
      LoggerFactory.getLogger(LockstepExtensions.class).warn(PROBLEM.get());
    } else {
      Rules.inject(extensions);
    }
    return BoxedUnit.UNIT;
  }
}
