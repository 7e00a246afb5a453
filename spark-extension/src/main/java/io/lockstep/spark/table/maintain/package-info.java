/** Describing, verifying, compacting and vacuuming a table. */
@NullMarked
package io.lockstep.spark.table.maintain;

import org.jspecify.annotations.NullMarked;
