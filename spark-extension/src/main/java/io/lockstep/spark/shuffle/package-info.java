/** Moves lanes through Spark's shuffle as columnar blocks. */
@NullMarked
package io.lockstep.spark.shuffle;

import org.jspecify.annotations.NullMarked;
