/** Operator objects, and the labels that make other objects their components. */
@NullMarked
package dev.jolm.manager.v0.operator;

import org.jspecify.annotations.NullMarked;
