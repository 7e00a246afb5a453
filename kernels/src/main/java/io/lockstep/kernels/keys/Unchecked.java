package io.lockstep.kernels.keys;

/** For the checked exceptions that Scala throws undeclared. */
public final class Unchecked {
  private Unchecked() {}

  /** Throws it as it is, and is typed to stand after {@code throw}. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException raise(Throwable error) throws E {
    throw (E) error;
  }
}
