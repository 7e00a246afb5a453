/** Checks that the TPC-H and TPC-DS queries give stock Spark's rows with Lockstep on. */
@NullMarked
package io.lockstep.conformance.tpc;

import org.jspecify.annotations.NullMarked;
