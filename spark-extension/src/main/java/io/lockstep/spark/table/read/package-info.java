/** Shows a manifest to Spark as a bucketed Parquet relation. */
@NullMarked
package io.lockstep.spark.table.read;

import org.jspecify.annotations.NullMarked;
