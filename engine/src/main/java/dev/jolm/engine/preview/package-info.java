/** What a change would do, as values: its releases, images, CRD changes and object diffs. */
@NullMarked
package dev.jolm.engine.preview;

import org.jspecify.annotations.NullMarked;
