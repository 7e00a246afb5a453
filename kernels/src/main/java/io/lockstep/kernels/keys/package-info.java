/** Join keys as primitive arrays, with their order: comparing, searching, checking and sorting. */
@NullMarked
package io.lockstep.kernels.keys;

import org.jspecify.annotations.NullMarked;
