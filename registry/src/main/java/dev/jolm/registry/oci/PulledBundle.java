package dev.jolm.registry.oci;

import dev.jolm.catalog.BundleManifests;

/** What a bundle image installs, and the digest that it was pulled at. */
public record PulledBundle(String digest, BundleManifests manifests) {}
