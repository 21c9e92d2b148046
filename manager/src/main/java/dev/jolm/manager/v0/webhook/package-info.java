/**
 * Issues operators' serving certificates, and configures their admission webhooks, conversion webhooks and APIServices.
 */
@NullMarked
package dev.jolm.manager.v0.webhook;

import org.jspecify.annotations.NullMarked;
