/** What the benchmarks time their runs and start their JVMs with. */
@NullMarked
package io.lockstep.benchmarks.timing;

import org.jspecify.annotations.NullMarked;
