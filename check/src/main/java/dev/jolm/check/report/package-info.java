/** Output formats for findings. */
@NullMarked
package dev.jolm.check.report;

import org.jspecify.annotations.NullMarked;
