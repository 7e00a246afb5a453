/** JMH benchmarks of the merge kernel beside two other K-way joins. */
@NullMarked
package io.lockstep.benchmarks.kernel;

import org.jspecify.annotations.NullMarked;
