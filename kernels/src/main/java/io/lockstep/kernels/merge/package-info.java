/**
 * The K-way merge join. {@link io.lockstep.kernels.merge.MergeChain} passes a window of keys over
 * one sorted lane after another, without a branch that depends on a key.
 */
@NullMarked
package io.lockstep.kernels.merge;

import org.jspecify.annotations.NullMarked;
