package io.lockstep.kernels.combine;

import io.lockstep.kernels.keys.Keys;

/** A window, at first empty, that slides over the keys of some rows. */
public interface KeyStream {
  /** The window's keys. The object stays the same as the window moves. */
  Keys keys();

  /** The number of rows in the window. */
  int size();

  /** Drops the first rows and adds some at the end. Returns false if there were none to add. */
  boolean advance(int dropped);
}
