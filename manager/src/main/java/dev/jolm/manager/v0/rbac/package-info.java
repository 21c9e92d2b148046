/** The RBAC derived from OperatorGroups: operators' permissions in their target namespaces, and roles for users. */
@NullMarked
package dev.jolm.manager.v0.rbac;

import org.jspecify.annotations.NullMarked;
