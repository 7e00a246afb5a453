/** Counts, sums and extremes of a join's batches, a column at a time. */
@NullMarked
package io.lockstep.spark.totals;

import org.jspecify.annotations.NullMarked;
