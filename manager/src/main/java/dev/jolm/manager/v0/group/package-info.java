/** OperatorGroups: their status, their members, and the APIs that they claim. */
@NullMarked
package dev.jolm.manager.v0.group;

import org.jspecify.annotations.NullMarked;
