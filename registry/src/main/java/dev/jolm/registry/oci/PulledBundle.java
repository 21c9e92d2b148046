package dev.jolm.registry.oci;

import dev.jolm.catalog.BundleManifests;
import java.util.Optional;

/** What a bundle image installs, the digest that it was pulled at, and the signature that was verified. */
public record PulledBundle(String digest, BundleManifests manifests, Optional<VerifiedSignature> signature) {
    public PulledBundle(String digest, BundleManifests manifests) {
        this(digest, manifests, Optional.empty());
    }
}
