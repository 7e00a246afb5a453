/**
 * Local sessions, generated tables and plan inspection, for the demo, the benchmarks and the
 * conformance runs.
 */
@NullMarked
package io.lockstep.examples.support;

import org.jspecify.annotations.NullMarked;
