package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Enums;
import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.signature.VerificationKey;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Applies the {@link SignaturePolicy} to images. The cache records which key signed which digest, so an image that was
 * verified needs no request, and a key that has left the policy counts for nothing.
 */
final class ImageSignatureVerifier {
    private final RegistrySettings settings;
    private final DiskCache cache;

    ImageSignatureVerifier(RegistrySettings settings, DiskCache cache) {
        this.settings = settings;
        this.cache = cache;
    }

    boolean allowsUnsigned(ImageReference image) {
        return rule(image).filter(rule -> rule.keys().isEmpty()).isPresent();
    }

    /**
     * The keys of which one must have signed an image; empty if it needs no signature.
     *
     * @throws SignatureRejectedException if no signature would do
     */
    List<VerificationKey> requiredKeys(ImageReference image) {
        return rule(image)
                .orElseThrow(
                        () -> new SignatureRejectedException(
                                "the signature policy has no entry for " + image.name()
                                        + "; add a prefix of that name to its registries, with keys or with allowUnsigned: true"))
                .keys();
    }

    /** The signature that was found earlier, if the policy still accepts its key. */
    Optional<VerifiedSignature> remembered(ImageReference pinned) {
        return requiredKeys(pinned).stream()
                .flatMap(key -> cache.read(cacheKey(pinned, key)).stream()
                        .flatMap(format ->
                                Enums.getIfPresent(SignatureFormat.class, new String(format, UTF_8))
                                        .toJavaUtil()
                                        .stream())
                        .map(format -> new VerifiedSignature(pinned, key, format)))
                .findFirst();
    }

    /**
     * Empty if the image needs no signature.
     *
     * @throws RegistryException if it lacks one
     */
    Optional<VerifiedSignature> require(ImageReference pinned, RepositoryClient repository) throws IOException {
        Optional<VerifiedSignature> remembered = remembered(pinned);
        return remembered.isPresent() ? remembered : fetch(pinned, repository);
    }

    /** Like {@link #require}, but always asks the registry. */
    Optional<VerifiedSignature> fetch(ImageReference pinned, RepositoryClient repository) throws IOException {
        List<VerificationKey> keys = requiredKeys(pinned);
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        VerifiedSignature signature = new ImageSignatureFinder(repository, pinned, keys).require();
        cache.write(cacheKey(pinned, signature.key()), signature.format().name().getBytes(UTF_8));
        return Optional.of(signature);
    }

    private Optional<SignaturePolicy.Rule> rule(ImageReference image) {
        return settings.signatures().ruleFor(image, settings.mirrors());
    }

    private static String cacheKey(ImageReference pinned, VerificationKey key) {
        return "signature of " + pinned + " by " + key.fingerprint();
    }
}
