package dev.jolm.manager.bundle;

import dev.jolm.manager.catalog.Pulls;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.pod.BundleJobs;
import dev.jolm.manager.pod.Nodes;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.PulledBundle;
import java.util.Objects;
import java.util.Optional;

/** Pulls bundle images: by the manager itself where it can, and else through a node. */
public final class BundleImages {
    private final OlmCaches olm;
    private final Pulls pulls;
    private final Nodes nodes;
    private final BundleJobs jobs;

    public BundleImages(OlmCaches olm, Pulls pulls, Nodes nodes) {
        this.olm = olm;
        this.pulls = pulls;
        this.nodes = nodes;
        this.jobs = nodes.newBundleJobs();
    }

    /** @param digest what to pull in place of the image's tag; may be empty */
    PulledBundle pull(Key catalog, String name, String digest) {
        ImageReference named = pulls.allowed(name);
        ImageReference image = digest.isEmpty() ? named : named.pinned(digest);
        Optional<CatalogSource> source = olm.catalogSources.get(catalog);
        Optional<PulledBundle> kept =
                source.flatMap(found -> pulls.images(catalog).kept(owner(found), image));
        if (kept.isPresent()) {
            return kept.get();
        }
        try {
            PulledBundle pulled = pulls.by(catalog, (images, credentials) -> images.bundle(image, credentials));
            nodes.pulledDirectly(image);
            source.ifPresent(found -> jobs.cancel(found, image));
            return pulled;
        } catch (RegistryException direct) {
            return byNode(
                    source.filter(found -> nodes.mayDoBetter(found, image, direct))
                            .orElseThrow(() -> direct),
                    image,
                    direct);
        }
    }

    private PulledBundle byNode(CatalogSource source, ImageReference image, RegistryException direct) {
        try {
            PulledBundle pulled = jobs.pull(source, image);
            pulls.images(source.key()).keep(owner(source), image, pulled);
            return pulled;
        } catch (RegistryException e) {
            throw Nodes.bothFailed(Objects.toString(direct.getMessage()), e);
        }
    }

    /** What a node pulled proves nothing of another source's permissions, and its pod may have been a tenant's forgery. */
    private static String owner(CatalogSource source) {
        return source.uid() + source.spec().secrets();
    }
}
