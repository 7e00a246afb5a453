/**
 * Decodes the flat columns of a Parquet file in bulk. Footers, page headers and filters are
 * parquet-java's.
 */
@NullMarked
package io.lockstep.spark.scan.parquet;

import org.jspecify.annotations.NullMarked;
