/** The commands that create keys, sign images and verify them. */
@NullMarked
package dev.jolm.cli.signature;

import org.jspecify.annotations.NullMarked;
