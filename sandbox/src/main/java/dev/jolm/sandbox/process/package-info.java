/** Child processes that never outlive this JVM. */
@NullMarked
package dev.jolm.sandbox.process;

import org.jspecify.annotations.NullMarked;
