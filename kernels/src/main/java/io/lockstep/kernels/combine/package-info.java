/**
 * Turns matches into positions: join types, conditions and duplicate runs. It does not know how the
 * matches were found.
 */
@NullMarked
package io.lockstep.kernels.combine;

import org.jspecify.annotations.NullMarked;
