package dev.jolm.manager.source.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.ContentSignatureVerifier;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.PulledBundle;
import dev.jolm.registry.oci.VerifiedSignature;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Holds the manifests of bundles: in memory, in the disk cache, or in a catalog that inlines them. They are read
 * through a {@link NonBlockingBundleReader}.
 */
public final class BundleStore implements AutoCloseable {
    private static final int KEPT_IN_MEMORY = 4;
    private static final Duration CHECK_FOR_ROOM = Duration.ofSeconds(15);

    /**
     * A bundle's manifests, and a reference that pins exactly this content.
     *
     * @param signature of its image, or of the catalog that inlines it
     */
    public record Fetched(BundleRef ref, BundleManifests manifests, Optional<VerifiedSignature> signature) {
        Fetched(BundleRef ref, BundleManifests manifests) {
            this(ref, manifests, Optional.empty());
        }

        Fetched withSignature(Optional<VerifiedSignature> verified) {
            return new Fetched(ref, manifests, verified);
        }
    }

    private final OlmCaches olm;
    private final KubeClient kube;
    private final CatalogStore catalogStore;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final BundleImagePuller images;
    private final InlineBundleArchive archive;
    private final MemoryBudgetedLoader loader;
    private final ContentSignatureVerifier verifier;
    private final Clock clock;
    private final BundlePullQueue pulls;
    private final Set<BundlePullQueue.Requester> awaitingRoom = ConcurrentHashMap.newKeySet();

    // An install reads its bundle several times in quick succession. Guarded by itself.
    private final Map<BundleRef, Fetched> recent = new LinkedHashMap<>(16, 0.75f, true);

    public BundleStore(
            OlmCaches olm,
            KubeClient kube,
            CatalogStore catalogStore,
            TenantCatalogAuthorizer tenantAuthorizer,
            BundleImagePuller images,
            InlineBundleArchive archive,
            MemoryBudgetedLoader loader,
            ContentSignatureVerifier verifier,
            Clock clock) {
        this.olm = olm;
        this.kube = kube;
        this.catalogStore = catalogStore;
        this.tenantAuthorizer = tenantAuthorizer;
        this.images = images;
        this.archive = archive;
        this.loader = loader;
        this.verifier = verifier;
        this.clock = clock;
        this.pulls = new BundlePullQueue(
                this::pull, ref -> images.abandon(ref.catalogKey(), ref.image(), ref.digest()), clock);
        catalogStore.onChange(pulls::forget);
        loader.budget().onShortage(() -> {
            synchronized (recent) {
                recent.clear();
            }
        });
    }

    /**
     * Open one for every reconcile of a key, even if the object is gone, so that its pulls are cancelled.
     *
     * @param wake reconciles the key again
     */
    public NonBlockingBundleReader readerFor(String reconciler, ObjectKey key, Runnable wake) {
        var requester = new BundlePullQueue.Requester(
                key.namespace().isEmpty() ? key.name() : key.namespace(), List.of(reconciler, key));
        return new NonBlockingBundleReader(this, pulls, requester, wake, Duration.ZERO);
    }

    /** For a user's request, which waits for pulls until the timeout. They take turns apart from the installs'. */
    public NonBlockingBundleReader readerForRequest(String namespace, Duration timeout) {
        var requester = new BundlePullQueue.Requester("requests in " + namespace, new Object());
        return new NonBlockingBundleReader(this, pulls, requester, () -> {}, timeout);
    }

    public boolean isIdle() {
        return pulls.workers().isIdle();
    }

    /** Names a pull that only a restart can end. */
    public Optional<String> stuckPull() {
        return pulls.workers().stuckTask();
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

    /** The ConfigMaps that keep a bundle while it is in use. An image needs none. */
    public List<ObjectNode> archiveOf(BundleRef ref) {
        BundleRef published = ref.converting(false);
        return ref.image().isEmpty() ? archive.configMaps(published, inlineAgain(published).manifests) : List.of();
    }

    /** Under a signature policy, the ConfigMap that says which catalog image last had an inline bundle. */
    Optional<ObjectNode> signatureRecordOf(BundleRef ref) {
        if (!verifier.isEnforced()) {
            return Optional.empty();
        }
        return verifier.recordOf(ref, load(ref, () -> inCatalog(ref)).orElseGet(() -> inlineAgain(ref)).signature);
    }

    /** Records that a catalog's entry has this digest. */
    Fetched verified(Fetched fetched) {
        tenantAuthorizer.fetched(fetched.ref);
        return fetched;
    }

    /** An image's content, if reading it takes no request to a registry. */
    Optional<Fetched> cached(BundleRef ref) {
        return recent(ref)
                .or(() -> load(
                        ref,
                        () -> images.cached(ref.catalogKey(), ref.image(), ref.digest())
                                .map(pulled -> pinned(ref, pulled))));
    }

    /** Nothing signals that memory has become free, so the requester tries again after a while. */
    void awaitRoom(BundlePullQueue.Requester requester, Runnable wake) {
        if (awaitingRoom.add(requester)) {
            var unused = FairExecutor.later(CHECK_FOR_ROOM, () -> {
                awaitingRoom.remove(requester);
                wake.run();
            });
        }
    }

    private Fetched pull(BundleRef ref) {
        return loadOne(ref, () -> pinned(ref, images.pull(ref.catalogKey(), ref.image(), ref.digest())));
    }

    private static Fetched pinned(BundleRef ref, PulledBundle pulled) {
        return pinned(ref, pulled.digest(), pulled.manifests()).withSignature(pulled.signature());
    }

    boolean hasSignaturePolicy() {
        return verifier.isEnforced();
    }

    /**
     * Reads upstream OLM's unpack ConfigMap. If that was deleted with its CatalogSource, or the image needs a signature,
     * the image must have the same content.
     */
    Fetched unpackedByUpstream(BundleRef ref, Supplier<Fetched> image) {
        ObjectKey key = UpstreamBundleConfigMap.key(ref.catalogKey(), ref.image());
        Predicate<BundleManifests> pinned =
                manifests -> UpstreamBundleConfigMap.digest(manifests).equals(ref.digest());
        return recent(ref)
                .or(() -> load(
                        ref,
                        () -> Optional.of(key)
                                .filter(any -> verifier.allowsUnsigned(ref.image()))
                                .flatMap(any -> kube.get(BuiltInTypes.CONFIG_MAP, key))
                                .flatMap(BundleStore::unpack)
                                .filter(pinned)
                                .map(manifests -> new Fetched(ref, manifests))))
                .or(() -> Optional.of(image.get())
                        .filter(pulled -> pinned.test(pulled.manifests))
                        .map(pulled -> remember(new Fetched(ref, pulled.manifests, pulled.signature))))
                .orElseThrow(
                        () -> BundleUnavailableException.of(
                                ref,
                                new InputException(
                                        (verifier.allowsUnsigned(ref.image())
                                                        ? "neither ConfigMap " + key + " nor " + ref.image()
                                                                + " still has"
                                                        : "the signed image " + ref.image() + " does not have")
                                                + " the manifests that upstream OLM unpacked; upgrade to a release that is in the catalog")));
    }

    private static Optional<BundleManifests> unpack(Resource configMap) {
        try {
            return Optional.of(UpstreamBundleConfigMap.read(configMap));
        } catch (InputException damaged) {
            return Optional.empty();
        }
    }

    Fetched inlineAgain(BundleRef ref) {
        return recent(ref).orElseGet(() -> loadOne(ref, () -> findInline(ref)));
    }

    private Fetched fromCatalog(BundleRef ref, Bundle bundle) {
        return readInline(ref, bundle.details().get().objects())
                .withSignature(Optional.ofNullable(
                        catalogStore.of(ref.catalogKey()).signatures().get(ref.packageName())));
    }

    Fetched inline(BundleRef ref, Bundle bundle) {
        return loadOne(ref, () -> fromCatalog(ref, bundle));
    }

    private Optional<Fetched> inCatalog(BundleRef ref) {
        return Optional.ofNullable(catalogStore.of(ref.catalogKey()).content())
                .flatMap(content -> content.find(ref.packageName()))
                .flatMap(found -> found.bundle(ref.name()))
                .filter(bundle -> bundle.image().isEmpty())
                .map(bundle -> fromCatalog(ref, bundle))
                .filter(fetched -> fetched.ref.equals(ref));
    }

    private Fetched findInline(BundleRef ref) {
        return inCatalog(ref)
                .or(() -> archive.read(ref)
                        .map(objects -> readInline(ref, objects))
                        .filter(fetched -> fetched.ref.equals(ref))
                        .map(fetched -> fetched.withSignature(verifier.verifyArchived(ref))))
                .orElseThrow(
                        () -> new InputException(
                                "CatalogSource " + ref.catalog()
                                        + (catalogStore.of(ref.catalogKey()).content() == null
                                                ? ", which contains its manifests, is missing or cannot be read; restore it"
                                                : " no longer contains these manifests; publish them again, or upgrade to a release that is in the catalog")));
    }

    private static Fetched readInline(BundleRef ref, List<ObjectNode> objects) {
        BundleManifests manifests = BundleManifests.of(objects, "it");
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
        return new Fetched(NonBlockingBundleReader.withDigest(ref, digest), manifests);
    }

    private Fetched loadOne(BundleRef ref, Supplier<Fetched> read) {
        return load(ref, () -> Optional.of(read.get())).orElseThrow();
    }

    /** Every bundle enters memory here, if the signature policy accepts it. It is charged to its catalog's namespace for as long as anything uses it. */
    private Optional<Fetched> load(BundleRef ref, Supplier<Optional<Fetched>> read) {
        String namespace = ref.catalogKey().namespace();
        try {
            Optional<Fetched> found =
                    loader.read(namespace, String.join(" ", "bundle", ref.name(), ref.image(), ref.digest()), read);
            found.ifPresent(fetched -> verifier.requireVerified(fetched.ref, fetched.signature));
            found.map(Fetched::manifests)
                    .ifPresent(manifests -> loader.budget().track(namespace, manifests, manifests.estimatedBytes()));
            return found.map(this::remember);
        } catch (MemoryBudgetException e) {
            if (e.isShortage()) {
                throw new BundlePendingException(
                        "bundle " + ref.name() + " is waiting for memory: " + e.getMessage(), true);
            }
            throw e.isPermanent()
                    ? BundleUnavailableException.of(ref, e)
                    : BundleUnavailableException.until(clock.instant().plus(CHECK_FOR_ROOM), ref, e);
        } catch (RegistryException | InputException | UncheckedIOException e) {
            throw BundleUnavailableException.of(ref, e);
        }
    }

    private Optional<Fetched> recent(BundleRef ref) {
        synchronized (recent) {
            return Optional.ofNullable(recent.get(ref));
        }
    }

    private Fetched remember(Fetched fetched) {
        synchronized (recent) {
            recent.put(fetched.ref, fetched);
            if (recent.size() > KEPT_IN_MEMORY) {
                recent.remove(recent.keySet().iterator().next());
            }
        }
        return fetched;
    }

    @Override
    public void close() {
        pulls.close();
    }
}
