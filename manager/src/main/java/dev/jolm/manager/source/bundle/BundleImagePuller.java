package dev.jolm.manager.source.bundle;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.manager.source.pod.BundleUnpackJobRunner;
import dev.jolm.manager.source.pod.NodePullPrerequisites;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.PulledBundle;
import java.util.Objects;
import java.util.Optional;

/** Pulls bundle images directly if possible, and otherwise through a node. */
public final class BundleImagePuller {
    private final OlmCaches olm;
    private final CatalogSourceImageClient imageAccess;
    private final NodePullPrerequisites pullSupport;
    private final BundleUnpackJobRunner jobs;

    public BundleImagePuller(OlmCaches olm, CatalogSourceImageClient imageAccess, NodePullPrerequisites pullSupport) {
        this.olm = olm;
        this.imageAccess = imageAccess;
        this.pullSupport = pullSupport;
        this.jobs = pullSupport.newBundleJobs();
    }

    /** What an earlier pull left on disk. Only a digest identifies it, since a tag can move. */
    Optional<PulledBundle> cached(ObjectKey catalog, String name, String digest) {
        ImageReference image = allowed(name, digest);
        return !image.isPinned()
                ? Optional.empty()
                : olm.catalogSources
                        .get(catalog)
                        .flatMap(source -> imageAccess.images(catalog).kept(owner(source), image))
                        .or(() -> imageAccess.withClient(
                                catalog, (imageClient, credentials) -> imageClient.cachedBundle(image, credentials)));
    }

    /** @param digest the digest to pull instead of the image's tag; may be empty */
    PulledBundle pull(ObjectKey catalog, String name, String digest) {
        ImageReference image = allowed(name, digest);
        Optional<CatalogSource> source = olm.catalogSources.get(catalog);
        Optional<PulledBundle> kept =
                source.flatMap(found -> imageAccess.images(catalog).kept(owner(found), image));
        if (kept.isPresent()) {
            return kept.get();
        }
        try {
            PulledBundle pulled = imageAccess.withClient(
                    catalog, (imageClient, credentials) -> imageClient.bundle(image, credentials));
            pullSupport.pulledDirectly(image);
            source.ifPresent(found -> jobs.cancel(found, image));
            return pulled;
        } catch (RegistryException direct) {
            return byNode(
                    source.filter(found -> pullSupport.shouldTryNode(found, image, direct))
                            .orElseThrow(() -> direct),
                    image,
                    direct);
        }
    }

    /** Deletes the Job that a failed or cancelled pull has left for its retry. */
    void abandon(ObjectKey catalog, String name, String digest) {
        try {
            olm.catalogSources.get(catalog).ifPresent(source -> jobs.abandon(source, allowed(name, digest)));
        } catch (InputException | RegistryException | ApiException e) {
            // An image that is not allowed has no Job, and one that cannot be deleted now expires.
        }
    }

    private ImageReference allowed(String name, String digest) {
        ImageReference named = imageAccess.allowed(name);
        return digest.isEmpty() ? named : named.pinned(digest);
    }

    private PulledBundle byNode(CatalogSource source, ImageReference image, RegistryException direct) {
        try {
            PulledBundle pulled = jobs.pull(source, image);
            imageAccess.images(source.key()).keep(owner(source), image, pulled);
            return pulled;
        } catch (RegistryException e) {
            throw NodePullPrerequisites.bothFailed(Objects.toString(direct.getMessage()), e);
        }
    }

    /**
     * Node pulls are cached per CatalogSource: another one may lack access to the image, and a tenant may have forged
     * the pod.
     */
    private static String owner(CatalogSource source) {
        return source.uid() + source.spec().secrets();
    }
}
