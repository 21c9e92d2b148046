/** The inputs that a catalog can be built from: bundles, trees of packages, templates and ConfigMaps. */
@NullMarked
package dev.jolm.catalog.source;

import org.jspecify.annotations.NullMarked;
