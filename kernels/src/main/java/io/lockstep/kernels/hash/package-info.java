/** A Swiss hash table that is built in partitions, and the join steps that probe it. */
@NullMarked
package io.lockstep.kernels.hash;

import org.jspecify.annotations.NullMarked;
