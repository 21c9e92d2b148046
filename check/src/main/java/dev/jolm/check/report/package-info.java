/** The forms in which findings are shown. */
@NullMarked
package dev.jolm.check.report;

import org.jspecify.annotations.NullMarked;
