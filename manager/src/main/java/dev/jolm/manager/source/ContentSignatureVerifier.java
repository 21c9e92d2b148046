package dev.jolm.manager.source;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.registry.oci.SignatureRejectedException;
import dev.jolm.registry.oci.VerifiedSignature;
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

    /** Notes that a catalog that was accepted, with this signature or without needing one, contains a bundle. */
    public void foundInline(BundleRef ref, Optional<VerifiedSignature> catalogSignature) {
        if (isEnforced()) {
            inlineBundles.found(ref, catalogSignature);
        }
    }

    /**
     * Empty if the bundle needs no signature. It makes no request.
     *
     * @param ofPull what the route that read an image has verified
     */
    public Optional<VerifiedSignature> verifyBundle(BundleRef ref, Optional<VerifiedSignature> ofPull) {
        if (!isEnforced()) {
            return Optional.empty();
        }
        if (ref.image().isEmpty()) {
            return inlineBundles.wasFound(ref) ? inlineBundles.signatureOf(ref) : verifyArchived(ref);
        }
        if (ofPull.isEmpty() && !allowsUnsigned(ref.image())) {
            throw new SignatureRejectedException("this copy of " + ref.image()
                    + " has no verified signature; let the manager pull the image from its registry");
        }
        return ofPull;
    }

    /** A copy of inline manifests is as good as the catalog that they were last found in. */
    private Optional<VerifiedSignature> verifyArchived(BundleRef ref) {
        Optional<InlineBundleSignatureStore.Stored> stored = inlineBundles.stored(ref.digest());
        if (stored.isEmpty()) {
            if (catalogNeedsSignature(ref.catalogKey())) {
                throw rejectedCopy("was not verified while a catalog contained it");
            }
            return Optional.empty();
        }
        InlineBundleSignatureStore.Stored origin = stored.get();
        ImageClient images = imageAccess.images(ref.catalogKey());
        return images.allowsUnsigned(origin.image())
                ? Optional.empty()
                : Optional.of(images.trustedKey(origin.image(), origin.fingerprint())
                        .map(key -> new VerifiedSignature(origin.image(), key, origin.format()))
                        .orElseThrow(() -> rejectedCopy(
                                "is from " + origin.image() + ", whose key has left the signature policy")));
    }

    private boolean catalogNeedsSignature(ObjectKey catalog) {
        return olm.catalogSources.get(catalog).map(CatalogOrigin::of).orElse(null) instanceof CatalogOrigin.Image origin
                ? !allowsUnsigned(origin.image())
                : !policy.allowsUnsigned(catalog);
    }

    private static SignatureRejectedException rejectedCopy(String cause) {
        return new SignatureRejectedException(
                "it is not in a catalog that the signature policy accepts, and jolm's copy " + cause
                        + "; publish it in a signed catalog, or upgrade to a release that is in one");
    }
}
