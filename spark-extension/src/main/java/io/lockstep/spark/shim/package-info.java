/** The edge to Scala and to what differs between Spark versions. It knows no other package. */
@NullMarked
package io.lockstep.spark.shim;

import org.jspecify.annotations.NullMarked;
