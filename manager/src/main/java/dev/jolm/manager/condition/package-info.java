/** OperatorConditions, through which operators hold their own upgrades. */
@NullMarked
package dev.jolm.manager.condition;

import org.jspecify.annotations.NullMarked;
