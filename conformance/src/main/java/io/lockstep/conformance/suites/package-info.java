/** Runs Spark's own test suites with Lockstep on. */
@NullMarked
package io.lockstep.conformance.suites;

import org.jspecify.annotations.NullMarked;
