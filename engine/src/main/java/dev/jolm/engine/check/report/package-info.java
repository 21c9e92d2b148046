/** Output formats for findings. */
@NullMarked
package dev.jolm.engine.check.report;

import org.jspecify.annotations.NullMarked;
