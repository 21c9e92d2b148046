/** What all readers of catalog files share: folders, fields in any letter case, and parallel work. */
@NullMarked
package dev.jolm.catalog.files;

import org.jspecify.annotations.NullMarked;
