package dev.jolm.api.v0;

import dev.jolm.api.Required;

/** An image for consoles to show. */
public record Icon(@Required String base64data, @Required String mediatype) {}
