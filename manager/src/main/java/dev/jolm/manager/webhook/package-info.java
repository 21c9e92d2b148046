/** Gives operators their certificates, and points webhooks, conversion and APIServices at them. */
@NullMarked
package dev.jolm.manager.webhook;

import org.jspecify.annotations.NullMarked;
