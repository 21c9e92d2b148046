/** What the caller may do, as the API server tells it. */
@NullMarked
package dev.jolm.client;

import org.jspecify.annotations.NullMarked;
