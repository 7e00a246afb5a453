/** Figures that have a limit, each measured in turns with what it is compared with. */
@NullMarked
package io.lockstep.benchmarks.race;

import org.jspecify.annotations.NullMarked;
