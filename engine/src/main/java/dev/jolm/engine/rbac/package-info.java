/** Builds and reads roles and bindings. */
@NullMarked
package dev.jolm.engine.rbac;

import org.jspecify.annotations.NullMarked;
