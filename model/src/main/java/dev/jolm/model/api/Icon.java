package dev.jolm.model.api;

import dev.jolm.model.crd.Required;

/** An image for consoles to show. */
public record Icon(@Required String base64data, @Required String mediatype) {}
