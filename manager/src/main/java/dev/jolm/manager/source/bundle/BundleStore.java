package dev.jolm.manager.source.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.Catalog;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.tenant.TenantAuthorizer;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.PulledBundle;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Fetches the manifests of bundles, from their images through the disk cache, or from a catalog that inlines them. */
public final class BundleStore {
    private static final int KEPT_IN_MEMORY = 4;

    /** A bundle's manifests, and a reference that pins exactly this content. */
    public record Fetched(BundleRef ref, BundleManifests manifests) {}

    private final OlmCaches olm;
    private final KubeClient kube;
    private final CatalogStore catalogStore;
    private final TenantAuthorizer tenantAuthorizer;
    private final BundleImagePuller images;

    // An install reads its bundle several times in quick succession. Guarded by itself.
    private final Map<BundleRef, BundleManifests> recent = new LinkedHashMap<>(16, 0.75f, true);

    public BundleStore(
            OlmCaches olm,
            KubeClient kube,
            CatalogStore catalogStore,
            TenantAuthorizer tenantAuthorizer,
            BundleImagePuller images) {
        this.olm = olm;
        this.kube = kube;
        this.catalogStore = catalogStore;
        this.tenantAuthorizer = tenantAuthorizer;
        this.images = images;
    }

    /** Fetches the current content of a catalog entry. Throws {@link BundleUnavailableException}. */
    public Fetched fetch(ObjectKey catalog, Bundle bundle) {
        var unpinned = new BundleRef(catalog.toString(), bundle.packageName(), bundle.name(), bundle.image(), "");
        Fetched fetched = withBundleName(
                unpinned, () -> bundle.image().isEmpty() ? inline(unpinned, bundle) : pull(unpinned, ""));
        tenantAuthorizer.fetched(fetched.ref);
        return remember(fetched);
    }

    /** Exactly the manifests that were fetched before, converted if the reference says so. Throws {@link BundleUnavailableException}. */
    public BundleManifests read(BundleRef ref) {
        return readWithChanges(ref).manifests();
    }

    public ConvertedBundle readWithChanges(BundleRef ref) {
        BundleManifests published = published(ref.converting(false));
        return ref.convert() ? ConvertedBundle.of(published) : new ConvertedBundle(published, List.of());
    }

    private BundleManifests published(BundleRef ref) {
        synchronized (recent) {
            BundleManifests held = recent.get(ref);
            if (held != null) {
                return held;
            }
        }
        if (UpstreamBundleConfigMap.isPinnedBy(ref)) {
            return remember(withBundleName(ref, () -> unpackedByUpstream(ref))).manifests;
        }
        return remember(withBundleName(ref, () -> ref.image().isEmpty() ? inlineAgain(ref) : pull(ref, ref.digest())))
                .manifests;
    }

    /** Whether the catalog that inlines or must verify this bundle is still loading, for example after a restart. */
    public boolean isCatalogLoading(BundleRef ref) {
        return (ref.image().isEmpty() || tenantAuthorizer.dependsOnCatalog(ref))
                && olm.catalogSources.get(ref.catalogKey()).isPresent()
                && catalogStore.of(ref.catalogKey()).isBeingRead();
    }

    /** Calls the listener for each catalog whose bundles may have changed. */
    public void onCatalogChange(Consumer<ObjectKey> listener) {
        catalogStore.onChange(listener);
    }

    private Fetched pull(BundleRef ref, String digest) {
        PulledBundle pulled = images.pull(ref.catalogKey(), ref.image(), digest);
        return pinned(ref, pulled.digest(), pulled.manifests());
    }

    /**
     * Reads upstream OLM's unpack ConfigMap. If that was deleted with its CatalogSource, the image must have the same
     * content.
     */
    private Fetched unpackedByUpstream(BundleRef ref) {
        ObjectKey key = UpstreamBundleConfigMap.key(ref.catalogKey(), ref.image());
        Predicate<BundleManifests> pinned =
                manifests -> UpstreamBundleConfigMap.digest(manifests).equals(ref.digest());
        return kube.get(BuiltInTypes.CONFIG_MAP, key)
                .flatMap(BundleStore::unpack)
                .filter(pinned)
                .or(() -> Optional.of(pull(ref, "").manifests).filter(pinned))
                .map(manifests -> new Fetched(ref, manifests))
                .orElseThrow(
                        () -> new InputException(
                                "neither ConfigMap " + key + " nor " + ref.image()
                                        + " still has the manifests that upstream OLM unpacked; upgrade to a release that is in the catalog"));
    }

    private static Optional<BundleManifests> unpack(Resource configMap) {
        try {
            return Optional.of(UpstreamBundleConfigMap.read(configMap));
        } catch (InputException damaged) {
            return Optional.empty();
        }
    }

    private Fetched inlineAgain(BundleRef ref) {
        Catalog content = catalogStore.of(ref.catalogKey()).content();
        if (content == null) {
            throw new InputException("CatalogSource " + ref.catalog()
                    + ", which contains its manifests, is missing or cannot be read; restore it");
        }
        return content.find(ref.packageName())
                .flatMap(found -> found.bundle(ref.name()))
                .filter(bundle -> bundle.image().isEmpty())
                .map(bundle -> inline(ref, bundle))
                .filter(fetched -> fetched.ref.equals(ref))
                .orElseThrow(
                        () -> new InputException(
                                "CatalogSource " + ref.catalog()
                                        + " no longer contains these manifests; publish them again, or upgrade to a release that is in the catalog"));
    }

    private static Fetched inline(BundleRef ref, Bundle bundle) {
        BundleManifests manifests = BundleManifests.of(bundle.details().get().objects(), "it");
        MessageDigest digest = Hashes.digest("SHA-256");
        manifests
                .objects()
                .forEach(object -> digest.update(Json.canonical(object).getBytes(UTF_8)));
        return pinned(ref, "sha256:" + HexFormat.of().formatHex(digest.digest()), manifests);
    }

    private static Fetched pinned(BundleRef ref, String digest, BundleManifests manifests) {
        if (!manifests.csv().name().equals(ref.name())) {
            throw new InputException("its ClusterServiceVersion is named "
                    + manifests.csv().name() + "; the catalog must list it under that name");
        }
        return new Fetched(new BundleRef(ref.catalog(), ref.packageName(), ref.name(), ref.image(), digest), manifests);
    }

    private static Fetched withBundleName(BundleRef ref, Supplier<Fetched> attempt) {
        try {
            return attempt.get();
        } catch (RegistryException | InputException | UncheckedIOException e) {
            throw new BundleUnavailableException("bundle " + ref.name() + " cannot be read: " + e.getMessage(), e);
        }
    }

    private Fetched remember(Fetched fetched) {
        synchronized (recent) {
            recent.put(fetched.ref, fetched.manifests);
            if (recent.size() > KEPT_IN_MEMORY) {
                recent.remove(recent.keySet().iterator().next());
            }
        }
        return fetched;
    }
}
