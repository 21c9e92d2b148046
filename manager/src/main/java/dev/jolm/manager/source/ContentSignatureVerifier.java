package dev.jolm.manager.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.registry.oci.SignatureRejectedException;
import dev.jolm.registry.oci.VerifiedSignature;
import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.source.CatalogOrigin;
import java.util.Optional;

/**
 * Applies the signature policy to every catalog and bundle on its way into memory, whatever route it came by. Its
 * methods throw {@link RegistryException} for content that is not accepted.
 */
public final class ContentSignatureVerifier {
    private final OlmCaches olm;
    private final CatalogSourceImageClient imageAccess;
    private final InlineBundleSignatureStore inlineBundles;
    private final SignaturePolicy policy;

    public ContentSignatureVerifier(
            OlmCaches olm,
            CatalogSourceImageClient imageAccess,
            InlineBundleSignatureStore inlineBundles,
            SignaturePolicy policy) {
        this.olm = olm;
        this.imageAccess = imageAccess;
        this.inlineBundles = inlineBundles;
        this.policy = policy;
    }

    public boolean isEnforced() {
        return policy.isEnforced();
    }

    /** Whether an image may come from a source that proves nothing, such as a node or upstream OLM's ConfigMap. */
    public boolean allowsUnsigned(String image) {
        return !isEnforced() || imageAccess.allowsUnsigned(ImageReference.parse(image));
    }

    /**
     * Empty if the catalog needs no signature.
     *
     * @param revision the digest to load, if the catalog is an image
     */
    public Optional<VerifiedSignature> verifyCatalog(CatalogSource source, String revision) {
        if (!(CatalogOrigin.of(source) instanceof CatalogOrigin.Image origin)) {
            policy.requireExempt(source.key());
            return Optional.empty();
        }
        return allowsUnsigned(origin.image())
                ? Optional.empty()
                : imageAccess.withClient(
                        source.key(),
                        (images, credentials) -> images.verify(
                                ImageReference.parse(origin.image()).pinned(revision), credentials));
    }

    /**
     * The ConfigMap from which {@link #verifyArchived} learns where an inline bundle came from. Empty if its catalog
     * has no image.
     */
    public Optional<ObjectNode> recordOf(BundleRef ref, Optional<VerifiedSignature> catalogSignature) {
        return catalogSignature
                .map(VerifiedSignature::image)
                .or(() -> imageOf(ref.catalogKey()).filter(imageAccess::allowsUnsigned))
                .map(image -> inlineBundles.record(ref, image, catalogSignature));
    }

    /**
     * Rejects an image's content that needs a signature and has none. It makes no request.
     *
     * @param ofPull what the route that read the image has verified
     */
    public void requireVerified(BundleRef ref, Optional<VerifiedSignature> ofPull) {
        if (!ref.image().isEmpty() && ofPull.isEmpty() && !allowsUnsigned(ref.image())) {
            throw new SignatureRejectedException("this copy of " + ref.image()
                    + " has no verified signature; let the manager pull the image from its registry");
        }
    }

    /** A copy of inline manifests is as good as the catalog that they were last found in. Empty if that needs no signature. */
    public Optional<VerifiedSignature> verifyArchived(BundleRef ref) {
        if (!isEnforced()) {
            return Optional.empty();
        }
        Optional<InlineBundleSignatureStore.Stored> stored = inlineBundles.stored(ref);
        if (stored.isPresent() && imageAccess.allowsUnsigned(stored.get().image())) {
            return Optional.empty();
        }
        if (stored.isEmpty() && allowsUnsigned(ref.catalogKey())) {
            return Optional.empty();
        }
        SignatureFormat format = stored.flatMap(InlineBundleSignatureStore.Stored::format)
                .orElseThrow(() -> rejectedCopy("was not verified while a catalog contained it"));
        ImageReference image = stored.orElseThrow().image();
        return Optional.of(imageAccess
                .images(ref.catalogKey())
                .trustedKey(image, stored.orElseThrow().fingerprint())
                .map(key -> new VerifiedSignature(image, key, format))
                .orElseThrow(() -> rejectedCopy("is from " + image + ", whose key has left the signature policy")));
    }

    private boolean allowsUnsigned(ObjectKey catalog) {
        return imageOf(catalog).map(imageAccess::allowsUnsigned).orElseGet(() -> policy.allowsUnsigned(catalog));
    }

    private Optional<ImageReference> imageOf(ObjectKey catalog) {
        try {
            return olm.catalogSources.get(catalog).map(CatalogOrigin::of).orElse(null)
                            instanceof CatalogOrigin.Image origin
                    ? Optional.of(ImageReference.parse(origin.image()))
                    : Optional.empty();
        } catch (RegistryException mistyped) {
            return Optional.empty();
        }
    }

    private static SignatureRejectedException rejectedCopy(String cause) {
        return new SignatureRejectedException(
                "it is not in a catalog that the signature policy accepts, and jolm's copy " + cause
                        + "; publish it in a signed catalog, or upgrade to a release that is in one");
    }
}
