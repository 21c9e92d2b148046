/** Code shared by all pages: layout, links, assets, errors and live updates. */
@NullMarked
package dev.jolm.console.page;

import org.jspecify.annotations.NullMarked;
