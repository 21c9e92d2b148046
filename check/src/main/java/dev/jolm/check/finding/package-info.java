/** What a check finds, and the ids under which it does. */
@NullMarked
package dev.jolm.check.finding;

import org.jspecify.annotations.NullMarked;
