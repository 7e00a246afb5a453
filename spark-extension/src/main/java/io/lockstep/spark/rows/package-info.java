/**
 * The edge between batches and Spark's rows: reading rows in, and evaluating Spark's expressions on
 * batches.
 */
@NullMarked
package io.lockstep.spark.rows;

import org.jspecify.annotations.NullMarked;
