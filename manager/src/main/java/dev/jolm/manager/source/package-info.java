/** The catalogs and bundles that the manager installs from, and the policy for accessing them. */
@NullMarked
package dev.jolm.manager.source;

import org.jspecify.annotations.NullMarked;
