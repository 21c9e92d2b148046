package dev.jolm.registry.oci;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.Json;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.LoopbackBlockedException;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.registry.signature.VerificationKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Pulls and pushes catalog and bundle images. Thread-safe. Every failure is a {@link RegistryException}, except
 * that an interrupt ends the work with a {@link java.util.concurrent.CancellationException}.
 *
 * <p>Cached content is returned only for credentials that the registry has accepted for that image. After that, the
 * same credentials get the same digest without network access.
 *
 * <p>No content is read, from a registry or the cache, before the {@link SignaturePolicy} has accepted its digest.
 */
public final class ImageClient {
    /** Change this when bundle parsing changes, to invalidate cached results. */
    private static final String BUNDLE_KEY = "bundle v2 ";

    private static final int DISK_ATTEMPTS = 3;

    private interface DiskWork<T> {
        T run() throws IOException;
    }

    private interface ImageWork<T> {
        T run(CachedImage image, Optional<VerifiedSignature> signature) throws IOException;
    }

    private final RegistrySettings settings;
    private final RegistryTimeouts timeouts;
    private final DiskCache cache;
    private final RepositoryLoginFinder repositoryLocator;
    private final Optional<OciLayout> archive;
    private final ImageSignatureVerifier verifier;

    /** Reads the CA files. It touches neither the cache nor the network. */
    public ImageClient(RegistrySettings settings) {
        this(settings, RegistryTimeouts.DEFAULT);
    }

    ImageClient(RegistrySettings settings, RegistryTimeouts timeouts) {
        this(settings, timeouts, new DiskCache(settings.cacheDir(), settings.cacheBytes()), EgressPolicy.ANYWHERE);
    }

    private ImageClient(
            RegistrySettings settings, RegistryTimeouts timeouts, DiskCache cache, EgressPolicy egressPolicy) {
        this(settings, timeouts, cache, new RepositoryLoginFinder(settings, timeouts, egressPolicy), Optional.empty());
    }

    private ImageClient(
            RegistrySettings settings,
            RegistryTimeouts timeouts,
            DiskCache cache,
            RepositoryLoginFinder repositoryLocator,
            Optional<OciLayout> archive) {
        this.settings = settings;
        this.timeouts = timeouts;
        this.cache = cache;
        this.repositoryLocator = repositoryLocator;
        this.archive = archive;
        this.verifier = new ImageSignatureVerifier(settings, cache);
    }

    /** A client for which an archive stands for every registry. */
    public static ImageClient forArchive(RegistrySettings settings, OciLayout archive) {
        return new ImageClient(
                settings,
                RegistryTimeouts.DEFAULT,
                new DiskCache(settings.cacheDir(), settings.cacheBytes()),
                new RepositoryLoginFinder(
                        settings,
                        new OciLayoutTransport(archive, settings, RegistryTimeouts.DEFAULT),
                        EgressPolicy.ANYWHERE),
                Optional.of(archive));
    }

    RepositoryLoginFinder repositories() {
        return repositoryLocator;
    }

    Optional<OciLayout> archive() {
        return archive;
    }

    /** A client with the same cache that connects only to the allowed addresses and the mirrors. */
    public ImageClient within(EgressPolicy egressPolicy) {
        return new ImageClient(settings, timeouts, cache, egressPolicy);
    }

    /** The image's current digest. Always contacts the registry, which proves that these credentials may pull it. */
    public String digest(ImageReference image, RegistryCredentials credentials) {
        return attempt(
                "pull",
                image,
                () -> repositoryLocator.firstToSucceed(
                        image,
                        repositoryLocator.toPull(image, credentials),
                        repository ->
                                CachedImage.authorize(image, repository, cache).digest()));
    }

    public SignaturePolicy signaturePolicy() {
        return settings.signatures();
    }

    /** Whether the signature policy accepts an image without a signature. */
    public boolean allowsUnsigned(ImageReference image) {
        return verifier.allowsUnsigned(image);
    }

    /** The key with this fingerprint, if the signature policy accepts it for an image. */
    public Optional<VerificationKey> trustedKey(ImageReference image, String fingerprint) {
        return verifier.requiredKeys(image).stream()
                .filter(key -> key.fingerprint().equals(fingerprint))
                .findFirst();
    }

    /**
     * Applies the signature policy as a pull does, but reads no content. Use the digest in the result from then on,
     * because a tag can move.
     *
     * @return empty, without any request, if the image needs no signature
     */
    public Optional<VerifiedSignature> verify(ImageReference image, RegistryCredentials credentials) {
        return allowsUnsigned(image) ? Optional.empty() : pull(image, credentials, (pulled, signature) -> signature);
    }

    /** Like {@link #verify}, but the registry must have the signature now, whatever the cache says. */
    public Optional<VerifiedSignature> verifyInRegistry(ImageReference image, RegistryCredentials credentials) {
        return attempt("verify", image, () -> {
            verifier.requiredKeys(image);
            return repositoryLocator.firstToSucceed(
                    image,
                    repositoryLocator.toPull(image, credentials),
                    repository -> verifier.fetch(image.pinned(repository.digest(image.version())), repository));
        });
    }

    /** For a warning only: whether an image has a signature by anyone. False if that is unknown. It asks as a push does. */
    public boolean looksSigned(ImageReference image, RegistryCredentials credentials) {
        try {
            return attempt(
                    "read",
                    image,
                    () -> repositoryLocator.firstToSucceed(
                            image,
                            repositoryLocator.toPush(image, credentials),
                            repository -> ImageSignatureFinder.findsAny(
                                    repository, image.pinned(repository.digest(image.version())))));
        } catch (RegistryException missingOrUnreadable) {
            return false;
        }
    }

    /**
     * Signs an image or an index, unless this key already has. Mirrors are not used.
     *
     * @return what was signed, pinned by digest
     */
    public ImageReference sign(ImageReference image, RegistryCredentials credentials, SigningKey key) {
        return attempt(
                "sign",
                image,
                () -> repositoryLocator.firstToSucceed(
                        image, repositoryLocator.toPush(image, credentials), repository -> {
                            String digest = repository.digest(image.version());
                            ImageSigner.sign(repository, digest, key);
                            return image.pinned(digest);
                        }));
    }

    /**
     * Reads a catalog image. The result depends only on the spool, not on the cache.
     *
     * @param catalogDir the catalog directory if the image has no label for it; may be empty
     * @throws NoCatalogException if the image contains no file-based catalog
     */
    public CatalogLoadResult catalog(
            ImageReference image, RegistryCredentials credentials, String catalogDir, DiskSpool spool) {
        return pull(
                image,
                credentials,
                (pulled, signature) -> ImageContentReader.catalog(
                        pulled,
                        catalogDir,
                        pulled.scratch().resolve("catalog"),
                        root -> FileBasedCatalogReader.read(root.path(), root.name(), spool)));
    }

    /**
     * The digest that a push to this tag would replace. It asks as a push does, with the same logins and no mirror.
     *
     * @return empty only if the registry says that there is no such tag
     */
    public Optional<String> digestToReplace(ImageReference image, RegistryCredentials credentials) {
        try {
            return attempt(
                    "read",
                    image,
                    () -> repositoryLocator.firstToSucceed(
                            image,
                            repositoryLocator.toPush(image, credentials),
                            repository -> Optional.of(repository.digest(image.version()))));
        } catch (RegistryException e) {
            if (PullFailureKind.of(e) == PullFailureKind.MISSING) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Removes an image's layers from the cache, except those that it shares with images in use. All are pinned. */
    public void dropLayers(ImageReference superseded, Collection<ImageReference> inUse) {
        Set<String> unused = new HashSet<>(CachedImage.layerKeys(superseded, cache));
        inUse.stream()
                .filter(image -> image.name().equals(superseded.name()))
                .forEach(image -> unused.removeAll(CachedImage.layerKeys(image, cache)));
        unused.forEach(cache::remove);
    }

    /** Whether an image is neither a file-based catalog nor a bundle, so it must be run to get a catalog. */
    public boolean needsServer(ImageReference image, RegistryCredentials credentials, String catalogDir) {
        return catalogDir.isEmpty()
                && pull(image, credentials, (pulled, signature) -> ImageContentReader.needsServer(pulled.labels()));
    }

    public boolean isCatalog(ImageReference image, RegistryCredentials credentials) {
        return pull(image, credentials, (pulled, signature) -> ImageContentReader.isCatalog(pulled.labels()));
    }

    /** Caches a bundle that was obtained another way. Only the given owner can read it back. */
    public void keep(String owner, ImageReference image, PulledBundle bundle) {
        attempt("keep", image, () -> store(keptKey(owner, image.pinned(bundle.digest())), bundle.manifests()));
    }

    /** What {@link #keep} cached for this owner, if the image is named by digest and needs no signature. */
    public Optional<PulledBundle> kept(String owner, ImageReference image) {
        return image.isPinned() && allowsUnsigned(image)
                ? attempt("read", image, () -> stored(keptKey(owner, image.pinned(image.digest()))))
                        .map(manifests -> new PulledBundle(image.digest(), manifests))
                : Optional.empty();
    }

    /** Like {@link #bundle}, but empty if that would contact the registry. */
    public Optional<PulledBundle> cachedBundle(ImageReference image, RegistryCredentials credentials) {
        return attempt("pull", image, () -> {
            if (!isAuthorized(image, credentials)) {
                return Optional.empty();
            }
            ImageReference pinned = image.pinned(image.digest());
            Optional<VerifiedSignature> signature = verifier.remembered(pinned);
            return signature.isPresent() || allowsUnsigned(image)
                    ? stored(BUNDLE_KEY + pinned)
                            .map(manifests -> new PulledBundle(image.digest(), manifests, signature))
                    : Optional.empty();
        });
    }

    private boolean isAuthorized(ImageReference image, RegistryCredentials credentials) {
        try {
            return repositoryLocator.toPull(image, credentials).stream()
                    .anyMatch(repository -> CachedImage.isAuthorized(image, repository, cache));
        } catch (LoopbackBlockedException leftToThePull) {
            return false;
        }
    }

    public PulledBundle bundle(ImageReference image, RegistryCredentials credentials) {
        return pull(
                image,
                credentials,
                (pulled, signature) -> new PulledBundle(pulled.pinned().digest(), manifests(pulled), signature));
    }

    /** Writes the root of a bundle image, or the catalog of a catalog image, to a directory as regular files. */
    public LocalCatalogInput unpack(ImageReference image, RegistryCredentials credentials, Path target) {
        return unpack(image, credentials, target, signature -> {});
    }

    /** As above, and reports the signature if the policy required one. */
    public LocalCatalogInput unpack(
            ImageReference image, RegistryCredentials credentials, Path target, Consumer<VerifiedSignature> verified) {
        return pull(image, credentials, (pulled, signature) -> {
            signature.ifPresent(verified);
            return ImageContentReader.isCatalog(pulled.labels())
                    ? ImageContentReader.catalog(
                            pulled, "", target, root -> LocalCatalogInput.unpacked(image.toString(), target, true))
                    : ImageContentReader.bundle(
                            pulled, target, root -> LocalCatalogInput.unpacked(image.toString(), target, false));
        });
    }

    /**
     * Pushes a single-layer image. Equal content gives an equal digest. Mirrors are not used.
     *
     * @return the image, pinned by digest
     */
    public ImageReference push(ImageReference image, RegistryCredentials credentials, ImageBuildInput content) {
        return push(image, credentials, content, Optional.empty());
    }

    /** With a key, the image is signed before its tag moves, so that the tag never names unsigned content. */
    public ImageReference push(
            ImageReference image, RegistryCredentials credentials, ImageBuildInput content, Optional<SigningKey> key) {
        if (image.isPinned()) {
            throw new RegistryException(
                    "cannot push " + image + ": the digest is computed from the content; use a tag instead");
        }
        return attempt("push", image, () -> {
            Path scratch = cache.tempDirectory();
            try {
                var built = new BuiltImage(content, scratch);
                return image.pinned(repositoryLocator.firstToSucceed(
                        image, repositoryLocator.toPush(image, credentials), repository -> {
                            if (key.isPresent()) {
                                ImageSigner.sign(repository, built.push(repository, built.digest()), key.get());
                            }
                            return built.push(repository, image.tag());
                        }));
            } finally {
                DiskCache.delete(scratch);
            }
        });
    }

    /** Cached as JSON, which parses many times faster than YAML. */
    private BundleManifests manifests(CachedImage image) throws IOException {
        String key = BUNDLE_KEY + image.pinned();
        Optional<BundleManifests> cached = stored(key);
        if (cached.isPresent()) {
            return cached.get();
        }
        BundleManifests manifests = ImageContentReader.bundle(
                image, image.scratch().resolve("bundle"), root -> BundleManifestReader.read(root.path(), root.name()));
        return store(key, manifests);
    }

    private static String keptKey(String owner, ImageReference pinned) {
        return BUNDLE_KEY + pinned + " for " + owner;
    }

    private Optional<BundleManifests> stored(String key) throws IOException {
        try (ParseMemoryScope scope = ParseMemoryScope.join()) {
            Optional<byte[]> cached = cache.read(key);
            if (cached.isEmpty()) {
                return Optional.empty();
            }
            InputStream json = scope.meterJson(new ByteArrayInputStream(cached.get()));
            return Optional.of(
                    BundleManifests.of(List.of(Json.MAPPER.readValue(json, ObjectNode[].class)), "the bundle"));
        }
    }

    private BundleManifests store(String key, BundleManifests manifests) throws IOException {
        cache.write(key, Json.MAPPER.writeValueAsBytes(manifests.objects()));
        return manifests;
    }

    private <T> T pull(ImageReference image, RegistryCredentials credentials, ImageWork<T> work) {
        return attempt("pull", image, () -> {
            // An image that no signature could make acceptable causes no request.
            verifier.requiredKeys(image);
            List<RepositoryClient> candidates = repositoryLocator.toPull(image, credentials);
            Stream<RepositoryClient> proven =
                    candidates.stream().filter(each -> CachedImage.isAuthorized(image, each, cache));
            List<RepositoryClient> provenFirst =
                    Stream.concat(proven, candidates.stream()).distinct().toList();
            return repositoryLocator.firstToSucceed(image, provenFirst, repository -> {
                try (CachedImage pulled = CachedImage.open(image, repository, cache)) {
                    return work.run(pulled, verifier.require(pulled.pinned(), repository));
                }
            });
        });
    }

    /** Retries if the cache is wiped during the work. */
    private <T> T attempt(String verb, ImageReference image, DiskWork<T> work) {
        String failed = "cannot " + verb + " " + image + ": ";
        for (int attempt = 1; ; attempt++) {
            try {
                return cancellable(work);
            } catch (NoCatalogException e) {
                throw e;
            } catch (RegistryException e) {
                throw new RegistryException(failed + e.getMessage(), e);
            } catch (InputException e) {
                throw new RegistryException("cannot read " + image + ": " + e.getMessage(), e);
            } catch (IOException | UncheckedIOException e) {
                Throwable cause = e instanceof UncheckedIOException ? requireNonNull(e.getCause()) : e;
                if (!(cause instanceof NoSuchFileException) || attempt == DISK_ATTEMPTS) {
                    throw new RegistryException(
                            failed + "the cache in " + settings.cacheDir() + " cannot be used: " + reason(cause)
                                    + "; make it writable and free some space, or choose another with --cache-dir",
                            e);
                }
            }
        }
    }

    /** An interrupt closes the file that is being read, which would otherwise look like a bad image or a bad disk. */
    private static <T> T cancellable(DiskWork<T> work) throws IOException {
        try {
            return work.run();
        } catch (IOException | RuntimeException e) {
            InterruptChecks.check();
            throw e;
        }
    }

    /** Omits temporary file names, so that the message is stable across retries. */
    private static String reason(Throwable failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return Objects.toString(reason, "a directory is missing, or a file is in its place");
    }
}
