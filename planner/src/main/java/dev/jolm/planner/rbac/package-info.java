/** Builds and reads roles and bindings. */
@NullMarked
package dev.jolm.planner.rbac;

import org.jspecify.annotations.NullMarked;
