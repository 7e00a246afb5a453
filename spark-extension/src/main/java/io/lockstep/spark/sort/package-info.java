/**
 * Puts batches in key order in bounded memory: merging sorted inputs, and sorting those that are
 * not.
 */
@NullMarked
package io.lockstep.spark.sort;

import org.jspecify.annotations.NullMarked;
