package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;

/** Identifies a bundle across all catalogs. */
public record BundleId(ObjectKey catalog, String packageName, String name) {}
