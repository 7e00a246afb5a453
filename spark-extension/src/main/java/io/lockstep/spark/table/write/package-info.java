/** Turns rows into sorted bucket files, and commits them under the rules of each save mode. */
@NullMarked
package io.lockstep.spark.table.write;

import org.jspecify.annotations.NullMarked;
