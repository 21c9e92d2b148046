/** The kinds of operators.coreos.com, as records. An absent text, list or map reads as an empty one. */
@NullMarked
package dev.jolm.model.api;

import org.jspecify.annotations.NullMarked;
