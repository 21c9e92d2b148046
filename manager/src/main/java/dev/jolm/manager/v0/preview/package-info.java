/** Works out what a Subscription or a waiting plan would do, with the code that would do it, and writes nothing. */
@NullMarked
package dev.jolm.manager.v0.preview;

import org.jspecify.annotations.NullMarked;
