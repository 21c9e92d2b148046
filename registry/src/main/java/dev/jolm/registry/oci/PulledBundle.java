package dev.jolm.registry.oci;

import dev.jolm.catalog.Manifests;

/** What a bundle image installs, and the digest that it was pulled at. */
public record PulledBundle(String digest, Manifests manifests) {}
