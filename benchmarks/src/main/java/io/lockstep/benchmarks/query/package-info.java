/** Times whole queries on Lockstep and its peers, each in a JVM of its own. */
@NullMarked
package io.lockstep.benchmarks.query;

import org.jspecify.annotations.NullMarked;
