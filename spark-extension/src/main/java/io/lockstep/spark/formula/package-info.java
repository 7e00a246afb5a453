/** Spark's simpler expressions, computed a column at a time. */
@NullMarked
package io.lockstep.spark.formula;

import org.jspecify.annotations.NullMarked;
