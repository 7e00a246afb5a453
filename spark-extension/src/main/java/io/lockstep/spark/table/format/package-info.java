/**
 * A table's folder as docs/format.md specifies it: manifests, file names and the atomic commit.
 * Nothing here runs a Spark job.
 */
@NullMarked
package io.lockstep.spark.table.format;

import org.jspecify.annotations.NullMarked;
