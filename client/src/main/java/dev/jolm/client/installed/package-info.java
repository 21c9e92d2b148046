/** Reads the state, components, custom resources and history of installed operators. */
@NullMarked
package dev.jolm.client.installed;

import org.jspecify.annotations.NullMarked;
