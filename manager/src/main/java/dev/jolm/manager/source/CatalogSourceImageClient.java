package dev.jolm.manager.source;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.source.CatalogLoader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Pulls images from the manager, with each CatalogSource's egress policy and pull secrets. */
public final class CatalogSourceImageClient {
    private final OlmCaches olm;
    private final String globalNamespace;
    private final CatalogSourceRestrictions policy;
    private final CatalogLoader loader;
    private final Map<EgressPolicy, ImageClient> clients = new HashMap<>();

    /** The image of each CatalogSource's last good content. Guarded by itself. */
    private final Map<ObjectKey, ImageReference> inUse = new HashMap<>();

    public CatalogSourceImageClient(
            OlmCaches olm,
            KubeClient kube,
            String globalNamespace,
            CatalogSourceRestrictions policy,
            RegistrySettings settings) {
        this.olm = olm;
        this.globalNamespace = globalNamespace;
        this.policy = policy;
        this.loader = new CatalogLoader(kube::get, catalog -> policy.globalPullSecretFor(catalog, globalNamespace));
        var imageClient = new ImageClient(settings);
        clients.put(EgressPolicy.ANYWHERE, imageClient);
        clients.put(EgressPolicy.NOT_THIS_MACHINE, imageClient.within(EgressPolicy.NOT_THIS_MACHINE));
    }

    /** @throws RegistryException if the name is malformed or its registry is not allowed */
    public ImageReference allowed(String image) {
        ImageReference parsed = ImageReference.parse(image);
        policy.registries().require(parsed);
        return parsed;
    }

    public boolean allowsUnsigned(ImageReference image) {
        return requireNonNull(clients.get(EgressPolicy.ANYWHERE)).allowsUnsigned(image);
    }

    public List<ObjectKey> pullSecrets(CatalogSource source) {
        return loader.pullSecrets(source);
    }

    /** If the CatalogSource has been deleted, no credentials are used. */
    public <T> T withClient(ObjectKey catalog, BiFunction<ImageClient, RegistryCredentials, T> pull) {
        ImageClient imageClient = images(catalog);
        return olm.catalogSources
                .get(catalog)
                .map(source -> loader.withCredentials(source, credentials -> pull.apply(imageClient, credentials)))
                .orElseGet(() -> pull.apply(imageClient, RegistryCredentials.NONE));
    }

    public CatalogLoadResult catalog(CatalogSource source, ImageReference image, String catalogDir, DiskSpool spool) {
        CatalogLoadResult loaded = loader.fromImage(source, image, catalogDir, images(source.key()), spool);
        if (!loaded.catalog().packages().isEmpty()) {
            dropSuperseded(source.key(), image);
        }
        return loaded;
    }

    /** Each update of a polled catalog would otherwise add to the cache until it is full. Deleted catalogs go too. */
    private void dropSuperseded(ObjectKey catalog, ImageReference current) {
        Set<ImageReference> superseded;
        Set<ImageReference> kept;
        synchronized (inUse) {
            superseded = new HashSet<>(inUse.values());
            inUse.keySet().removeIf(key -> olm.catalogSources.get(key).isEmpty());
            inUse.put(catalog, current);
            kept = Set.copyOf(inUse.values());
        }
        superseded.removeAll(kept);
        superseded.forEach(image -> images(catalog).dropLayers(image, kept));
    }

    public ImageClient images(ObjectKey catalog) {
        return requireNonNull(
                clients.get(policy.egressPolicy(catalog.namespace().equals(globalNamespace))));
    }
}
