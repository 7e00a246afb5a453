/** Figures that have a limit, each measured in turns with what it is compared with. */
@NullMarked
package io.lockstep.benchmarks.target;

import org.jspecify.annotations.NullMarked;
