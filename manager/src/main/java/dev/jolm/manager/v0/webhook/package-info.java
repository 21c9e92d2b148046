/** Gives operators their certificates, and points webhooks, conversion and APIServices at them. */
@NullMarked
package dev.jolm.manager.v0.webhook;

import org.jspecify.annotations.NullMarked;
