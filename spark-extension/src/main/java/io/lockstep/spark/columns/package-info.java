/**
 * Columns and batches of any Spark type, their keys, and the task memory and spill files that hold
 * them.
 */
@NullMarked
package io.lockstep.spark.columns;

import org.jspecify.annotations.NullMarked;
