/** The settings, each declared once. */
@NullMarked
package io.lockstep.spark.settings;

import org.jspecify.annotations.NullMarked;
