/** What the clients of image registries and of catalog servers have in common. */
@NullMarked
package dev.jolm.registry;

import org.jspecify.annotations.NullMarked;
