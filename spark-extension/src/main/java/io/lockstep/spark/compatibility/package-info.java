/** The check that runs before any class that depends on a Spark version is loaded. */
@NullMarked
package io.lockstep.spark.compatibility;

import org.jspecify.annotations.NullMarked;
