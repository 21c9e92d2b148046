/** An operator's health, as every part of jolm reports it. */
@NullMarked
package dev.jolm.engine.health;

import org.jspecify.annotations.NullMarked;
