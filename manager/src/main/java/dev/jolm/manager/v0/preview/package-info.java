/** Previews what a Subscription or a pending InstallPlan would do, using the install code without writing. */
@NullMarked
package dev.jolm.manager.v0.preview;

import org.jspecify.annotations.NullMarked;
