/** Code shared by the image registry client and the catalog server client. */
@NullMarked
package dev.jolm.registry;

import org.jspecify.annotations.NullMarked;
