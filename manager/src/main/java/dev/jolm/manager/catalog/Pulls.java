package dev.jolm.manager.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.kube.Kube;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.tenant.CatalogPolicy;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.Reach;
import dev.jolm.registry.oci.Credentials;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.Images;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.source.CatalogLoader;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** The manager's own pulls, each with what its CatalogSource may reach and the credentials that it holds. */
public final class Pulls {
    private final OlmCaches olm;
    private final String globalNamespace;
    private final CatalogPolicy policy;
    private final CatalogLoader loader;
    private final Map<Reach, Images> clients = new HashMap<>();

    public Pulls(OlmCaches olm, Kube kube, String globalNamespace, CatalogPolicy policy, RegistrySettings settings) {
        this.olm = olm;
        this.globalNamespace = globalNamespace;
        this.policy = policy;
        this.loader = new CatalogLoader(kube::get);
        var images = new Images(settings);
        clients.put(Reach.ANYWHERE, images);
        clients.put(Reach.NOT_THIS_MACHINE, images.within(Reach.NOT_THIS_MACHINE));
    }

    /** @throws RegistryException if the name is malformed, or not among the allowed registries */
    public ImageReference allowed(String image) {
        ImageReference parsed = ImageReference.parse(image);
        policy.registries().require(parsed);
        return parsed;
    }

    /** The source may be gone, and then has no credentials. */
    public <T> T by(Key catalog, BiFunction<Images, Credentials, T> pull) {
        Images images = images(catalog);
        return olm.catalogSources
                .get(catalog)
                .map(source -> loader.withCredentials(source, credentials -> pull.apply(images, credentials)))
                .orElseGet(() -> pull.apply(images, Credentials.NONE));
    }

    LoadedCatalog catalog(CatalogSource source, ImageReference image, String catalogDir, Spool spool) {
        return loader.fromImage(source, image, catalogDir, images(source.key()), spool);
    }

    public Images images(Key catalog) {
        return requireNonNull(clients.get(policy.reach(catalog.namespace().equals(globalNamespace))));
    }
}
