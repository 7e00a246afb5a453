/** Bucket files in, batches in key order out. */
@NullMarked
package io.lockstep.spark.scan;

import org.jspecify.annotations.NullMarked;
