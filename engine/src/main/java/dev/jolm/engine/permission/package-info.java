/** What a release's RBAC adds up to, and how that differs between two releases. */
@NullMarked
package dev.jolm.engine.permission;

import org.jspecify.annotations.NullMarked;
