/** Measures the {@code lockstep} data source against its targets. */
@NullMarked
package io.lockstep.benchmarks.table;

import org.jspecify.annotations.NullMarked;
