/**
 * Finds chains of joins on one key, checks how their lanes are laid out, and fuses or declines
 * them.
 */
@NullMarked
package io.lockstep.spark.plan;

import org.jspecify.annotations.NullMarked;
