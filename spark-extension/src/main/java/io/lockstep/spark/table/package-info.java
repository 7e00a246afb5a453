/**
 * The {@code lockstep} data source: its two entry points, for Spark's source lookup and for the
 * session extension. Imports point one way: sql, maintain, write, read, format.
 */
@NullMarked
package io.lockstep.spark.table;

import org.jspecify.annotations.NullMarked;
