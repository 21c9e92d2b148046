package dev.jolm.api.v0;

import dev.jolm.api.RequiredField;

/** An image for consoles to show. */
public record Icon(
        @RequiredField String base64data, @RequiredField String mediatype) {}
