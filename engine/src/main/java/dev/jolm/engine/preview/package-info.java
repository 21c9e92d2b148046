/** The data model of a preview: releases, images, CRD changes and object diffs. */
@NullMarked
package dev.jolm.engine.preview;

import org.jspecify.annotations.NullMarked;
