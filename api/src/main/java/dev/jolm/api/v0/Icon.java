package dev.jolm.api.v0;

import dev.jolm.api.CrdRequiredField;

/** An image for consoles to show. */
public record Icon(
        @CrdRequiredField String base64data,
        @CrdRequiredField String mediatype) {}
