package io.lockstep.kernels.keys;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Calls that the JIT does not inline, for work on a whole batch. It would otherwise compile the
 * loops of a scan or a join again into each caller, and again whenever any part of that meets
 * something new. That takes a core from the tasks, and keeps the loops themselves waiting.
 */
public final class Apart {
  /** Work with a result. */
  @FunctionalInterface
  public interface Call<T, E extends Exception> {
    T call() throws E;
  }

  /** Work with none. */
  @FunctionalInterface
  public interface Action<E extends Exception> {
    void run() throws E;
  }

  /** In an array, since the JIT sees through a handle that is a constant. */
  private static final MethodHandle[] CALL = {findCall()};

  private Apart() {}

  /** Returns or throws what the work does. */
  @SuppressWarnings("unchecked")
  public static <T, E extends Exception> T get(Call<T, E> work) throws E {
    try {
      return (T) CALL[0].invokeExact(work);
    } catch (Throwable thrown) {
      throw Unchecked.<E>raise(thrown);
    }
  }

  public static <E extends Exception> void run(Action<E> work) throws E {
    Apart.<Boolean, E>get(() -> {
      work.run();
      return true;
    });
  }

  private static MethodHandle findCall() {
    try {
      return MethodHandles.lookup()
          .findVirtual(Call.class, "call", MethodType.methodType(Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Call has lost its method.", e);
    }
  }
}
