package dev.jolm.resolver;

import dev.jolm.model.Key;

/** Names a bundle among all catalogs. */
public record BundleId(Key catalog, String packageName, String name) {}
