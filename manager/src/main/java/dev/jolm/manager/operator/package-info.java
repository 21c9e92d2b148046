/** Operator objects, and the labels that make other objects their components. */
@NullMarked
package dev.jolm.manager.operator;

import org.jspecify.annotations.NullMarked;
