/** The rules for one bundle. */
@NullMarked
package dev.jolm.engine.check.rules;

import org.jspecify.annotations.NullMarked;
