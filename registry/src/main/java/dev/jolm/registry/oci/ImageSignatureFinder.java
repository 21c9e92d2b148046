package dev.jolm.registry.oci;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.signature.SignedClaim;
import dev.jolm.registry.signature.VerificationKey;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Searches a repository for one image's signature by one of some keys. It reads no more than it needs to find one. */
final class ImageSignatureFinder {
    /** Bounds the requests that a registry can cause. */
    private static final int MAX_READS = 200;

    private static final int MAX_FAILURES = 10;

    /** How referrers that may be signatures are listed. The last two are what cosign and some registries put instead. */
    private static final Pattern ARTIFACT_TYPES = Pattern.compile(
            "application/vnd\\.dev\\.(sigstore\\.bundle|cosign\\.artifact\\.sig).*|application/vnd\\.oci\\.(empty|image\\.config)\\.v1\\+json|");

    /** What there is instead of an acceptable signature, most telling first. */
    private enum Finding {
        FOR_ANOTHER_IMAGE("has a signature that was made for other content"),
        OTHER_KEY("has only signatures that are damaged or from other keys"),
        KEYLESS("has only keyless signatures, which jolm does not verify"),
        NONE("has no signature");

        final String cause;

        Finding(String cause) {
            this.cause = cause;
        }
    }

    private final RepositoryClient repository;
    private final ImageAttachments attachments;
    private final ImageReference image;
    private final List<VerificationKey> keys;
    private final Set<Finding> found = EnumSet.noneOf(Finding.class);
    private final List<RegistryException> failures = new ArrayList<>();
    private int reads;

    /** @param image pinned by digest */
    ImageSignatureFinder(RepositoryClient repository, ImageReference image, List<VerificationKey> keys) {
        this.repository = repository;
        this.attachments = new ImageAttachments(repository, image.digest());
        this.image = image;
        this.keys = keys;
    }

    /** @throws RegistryException if there is none, or a part that may hold it cannot be read */
    VerifiedSignature require() {
        return tolerating(this::inTag).or(() -> tolerating(this::inReferrers)).orElseThrow(this::rejection);
    }

    /** Whether the image has a signature by anyone. */
    static boolean findsAny(RepositoryClient repository, ImageReference image) {
        var finder = new ImageSignatureFinder(repository, image, List.of());
        var unused = finder.inTag().or(finder::inReferrers);
        return !finder.found.isEmpty();
    }

    Optional<VerifiedSignature> inTag() {
        return inManifest(attachments.cosignTag(ImageAttachments.SIGNATURE_SUFFIX));
    }

    Optional<VerifiedSignature> inReferrers() {
        return first(
                attachments.referrers().stream()
                        .filter(referrer ->
                                ARTIFACT_TYPES.matcher(referrer.artifactType()).matches())
                        .toList(),
                referrer -> mayRead() ? inManifest(referrer.descriptor().digest()) : Optional.empty());
    }

    private Optional<VerifiedSignature> inManifest(String version) {
        return repository
                .findManifest(version)
                .flatMap(manifest ->
                        first(Json.items(manifest.json().path("layers")).toList(), this::inLayer));
    }

    private Optional<VerifiedSignature> inLayer(JsonNode layer) {
        return SignatureFormat.ofLayer(Json.text(layer.path("mediaType")))
                .filter(any -> mayRead())
                .flatMap(format -> format.read(
                                repository.smallBlob(OciDescriptor.read(layer)), layer.path("annotations"))
                        .flatMap(this::signer)
                        .map(key -> new VerifiedSignature(image, key, format)));
    }

    private Optional<VerificationKey> signer(SignedClaim claim) {
        Optional<VerificationKey> signer =
                keys.stream().filter(claim::isSignedBy).findFirst();
        if (signer.isPresent() && claim.digests().contains(image.digest())) {
            return signer;
        }
        found.add(
                signer.isPresent() ? Finding.FOR_ANOTHER_IMAGE : claim.keyless() ? Finding.KEYLESS : Finding.OTHER_KEY);
        return Optional.empty();
    }

    private <T> Optional<VerifiedSignature> first(List<T> places, Function<T, Optional<VerifiedSignature>> search) {
        for (T place : places) {
            Optional<VerifiedSignature> signature = tolerating(() -> search.apply(place));
            if (signature.isPresent()) {
                return signature;
            }
        }
        return Optional.empty();
    }

    /** One damaged signature must not hide a good one. A registry that is down or overloaded ends the search. */
    private Optional<VerifiedSignature> tolerating(Supplier<Optional<VerifiedSignature>> search) {
        try {
            return search.get();
        } catch (RegistryException e) {
            if (e instanceof RegistryUnreachableException
                    || (e instanceof RegistryStatusException status && status.isRateLimit())
                    || failures.size() == MAX_FAILURES) {
                throw e;
            }
            failures.add(e);
            return Optional.empty();
        }
    }

    private boolean mayRead() {
        return ++reads <= MAX_READS;
    }

    private RegistryException rejection() {
        if (!failures.isEmpty()) {
            RegistryException failure = failures.get(0);
            // Another login may get further.
            return failure instanceof RegistryStatusException status && status.failure() == PullFailureKind.REFUSED
                    ? failure
                    : new SignatureRejectedException("its signature cannot be read: " + failure.getMessage());
        }
        String cause = reads > MAX_READS
                ? "has too many signatures to check"
                : found.stream().findFirst().orElse(Finding.NONE).cause;
        return new SignatureRejectedException(
                "its content, " + image.digest() + ", " + cause
                        + ". It needs a signature by key "
                        + UntrustedTextFormatter.list(keys, 5).replace(", ", " or ")
                        + "; if you trust this content, sign it with 'jolm sign' or copy its signature here, and otherwise restore the signed image");
    }
}
