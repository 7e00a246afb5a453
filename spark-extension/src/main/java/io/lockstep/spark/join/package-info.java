/** Runs a chain in one task, as a merge or through hash tables. */
@NullMarked
package io.lockstep.spark.join;

import org.jspecify.annotations.NullMarked;
