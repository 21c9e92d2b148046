package dev.jolm.registry.signature;

import java.util.List;

/**
 * A statement that vouches for images, with its signature. Nothing in it is trusted until {@link #isSignedBy} holds.
 *
 * @param digests those of the images that it vouches for
 * @param message the bytes that were signed
 * @param keyless whether it comes with a certificate instead of naming a key
 */
@SuppressWarnings("ArrayRecordComponent")
public record SignedClaim(List<String> digests, byte[] message, byte[] signature, boolean keyless) {
    public boolean isSignedBy(VerificationKey key) {
        return key.verifies(message, signature);
    }
}
