package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;

/** Names a bundle among all catalogs. */
public record BundleId(ObjectKey catalog, String packageName, String name) {}
