package dev.jolm.engine.render;

import dev.jolm.api.v0.CsvSpec;

/** The values of a webhook definition's {@code type}. */
public enum WebhookType {
    ValidatingAdmissionWebhook,
    MutatingAdmissionWebhook,
    ConversionWebhook;

    public boolean includes(CsvSpec.Webhook webhook) {
        return name().equals(webhook.type());
    }
}
