/** What OperatorGroups mean for their members: targets, provided APIs, derived RBAC and copies. */
@NullMarked
package dev.jolm.engine.group;

import org.jspecify.annotations.NullMarked;
