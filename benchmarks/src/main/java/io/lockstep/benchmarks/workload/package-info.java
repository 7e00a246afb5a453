/** The benchmark's queries and the tables that they read, as data. */
@NullMarked
package io.lockstep.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
