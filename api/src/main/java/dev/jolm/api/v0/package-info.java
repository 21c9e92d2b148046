/** The kinds of operators.coreos.com, as records. An absent string, list or map reads as an empty one. */
@NullMarked
package dev.jolm.api.v0;

import org.jspecify.annotations.NullMarked;
