/** The plan nodes, and what they run in a task. */
@NullMarked
package io.lockstep.spark.exec;

import org.jspecify.annotations.NullMarked;
