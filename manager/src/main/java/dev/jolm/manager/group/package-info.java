/** OperatorGroups: their status, their members, and the APIs that they claim. */
@NullMarked
package dev.jolm.manager.group;

import org.jspecify.annotations.NullMarked;
