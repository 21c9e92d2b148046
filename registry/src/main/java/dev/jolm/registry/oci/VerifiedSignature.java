package dev.jolm.registry.oci;

import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.signature.VerificationKey;

/**
 * The signature that made an image acceptable.
 *
 * @param image pinned by digest
 */
public record VerifiedSignature(ImageReference image, VerificationKey key, SignatureFormat format) {
    public String describe() {
        return image + " is signed by key " + key + " (" + format.description() + ")";
    }
}
