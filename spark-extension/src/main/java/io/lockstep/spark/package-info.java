/** The extension's entry point. */
@NullMarked
package io.lockstep.spark;

import org.jspecify.annotations.NullMarked;
