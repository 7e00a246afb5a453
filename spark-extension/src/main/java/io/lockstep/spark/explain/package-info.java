/** Tells users why a join was left to Spark, or why a lane is still shuffled or sorted. */
@NullMarked
package io.lockstep.spark.explain;

import org.jspecify.annotations.NullMarked;
