/** A program that runs the same joins with Lockstep off and on. */
@NullMarked
package io.lockstep.examples;

import org.jspecify.annotations.NullMarked;
