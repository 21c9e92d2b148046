/** The RBAC that follows from OperatorGroups: operators' rights in their targets, and roles for users. */
@NullMarked
package dev.jolm.manager.v0.rbac;

import org.jspecify.annotations.NullMarked;
