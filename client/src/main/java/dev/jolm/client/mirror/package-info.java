/** Copies a catalog and its images to a registry or an archive. */
@NullMarked
package dev.jolm.client.mirror;

import org.jspecify.annotations.NullMarked;
