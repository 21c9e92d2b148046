package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One image at one digest, for a login that may pull it. Its parts come from the cache, or else from the registry.
 *
 * <p>Entries are cached per repository. If they were keyed by digest alone, any registry could claim to have another's
 * private image and get it from the cache.
 */
final class CachedImage implements AutoCloseable {
    private static final byte[] NOTHING = {};

    private final ImageReference pinned;
    private final RepositoryClient repository;
    private final DiskCache cache;
    private final List<ImageExtractor.Blob> opened = new ArrayList<>();
    private final Supplier<ImageManifest> manifest;
    private @Nullable Path scratch;

    private CachedImage(ImageReference pinned, RepositoryClient repository, DiskCache cache) {
        this.pinned = pinned;
        this.repository = repository;
        this.cache = cache;
        this.manifest = Suppliers.memoize(
                () -> ImageManifest.find(pinned.digest(), this::manifestDocument, System.getProperty("os.arch")));
    }

    /** Contacts the registry, unless the image is pinned and this login was authorized for it before. */
    static CachedImage open(ImageReference image, RepositoryClient repository, DiskCache cache) throws IOException {
        ImageReference pinned = isAuthorized(image, repository, cache)
                ? image.pinned(image.digest())
                : authorize(image, repository, cache);
        return new CachedImage(pinned, repository, cache);
    }

    static boolean isAuthorized(ImageReference image, RepositoryClient repository, DiskCache cache) {
        return image.isPinned()
                && cache.read(authorizationKey(image.pinned(image.digest()), repository))
                        .isPresent();
    }

    /** Gets the image's digest from the registry, and records that this login is authorized for it. */
    static ImageReference authorize(ImageReference image, RepositoryClient repository, DiskCache cache)
            throws IOException {
        ImageReference pinned = image.pinned(repository.digest(image.version()));
        if (!isAuthorized(pinned, repository, cache)) {
            cache.write(authorizationKey(pinned, repository), NOTHING);
        }
        return pinned;
    }

    /** The cache keys of an image's layers; none if its manifest is not cached. */
    static Set<String> layerKeys(ImageReference pinned, DiskCache cache) {
        try {
            Function<String, JsonNode> documents =
                    digest -> parse(cache.read(manifestKey(pinned, digest)).orElse(NOTHING), "manifest");
            return ImageManifest.find(pinned.digest(), documents, System.getProperty("os.arch")).layers().stream()
                    .map(layer -> blobKey(pinned, layer))
                    .collect(toSet());
        } catch (RegistryException evicted) {
            return Set.of();
        }
    }

    ImageReference pinned() {
        return pinned;
    }

    Map<String, String> labels() throws IOException {
        OciDescriptor config = manifest.get().config();
        if (config.size() > ImageSizeLimits.DOCUMENT_BYTES) {
            throw ImageSizeLimits.exceeded("its config has", ImageSizeLimits.DOCUMENT_BYTES);
        }
        byte[] content =
                Channels.newInputStream(blob(config).content().position(0)).readAllBytes();
        return Json.textMap(parse(content, "config").path("config").path("Labels"));
    }

    ImageExtractor extract(List<String> expectedDirectories, ImageSizeLimits limits) throws IOException {
        List<OciDescriptor> descriptors = manifest.get().layers();
        if (descriptors.stream().mapToDouble(OciDescriptor::size).sum() > limits.downloadBytes()) {
            throw ImageSizeLimits.exceeded("its layers have", limits.downloadBytes());
        }
        List<ImageExtractor.Blob> layers = new ArrayList<>();
        for (OciDescriptor layer : descriptors) {
            layers.add(blob(layer));
        }
        return new ImageExtractor(
                layers, expectedDirectories, Files.createDirectory(scratch().resolve("staging")), limits);
    }

    /** A temporary directory that is deleted on close. */
    Path scratch() throws IOException {
        if (scratch == null) {
            scratch = cache.tempDirectory();
        }
        return scratch;
    }

    private JsonNode manifestDocument(String digest) {
        String key = manifestKey(pinned, digest);
        byte[] content = cache.read(key).orElseGet(() -> {
            byte[] fetched = repository.manifest(digest);
            try {
                cache.write(key, fetched);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return fetched;
        });
        return parse(content, "manifest");
    }

    private ImageExtractor.Blob blob(OciDescriptor descriptor) throws IOException {
        String key = blobKey(pinned, descriptor);
        Optional<SeekableByteChannel> cached = cache.open(key, descriptor.digest());
        if (cached.isPresent()) {
            return keepOpen(descriptor, cached.get());
        }
        Path download = Files.createTempFile(scratch(), "blob", "");
        cache.resume(key, descriptor.size(), download, () -> repository.blob(descriptor, download));
        // Open the file before it enters the cache, so that eviction cannot remove it first.
        ImageExtractor.Blob blob = keepOpen(descriptor, Files.newByteChannel(download));
        cache.adopt(key, download);
        return blob;
    }

    private ImageExtractor.Blob keepOpen(OciDescriptor descriptor, SeekableByteChannel content) {
        var blob = new ImageExtractor.Blob(descriptor.digest(), content);
        opened.add(blob);
        return blob;
    }

    private static JsonNode parse(byte[] content, String what) {
        try {
            return Yaml.json(new String(content, UTF_8), what, new ParseMemoryLimiter("a document"));
        } catch (InputException e) {
            throw new RegistryException(
                    "its " + what + " is not JSON; check that this is an image in an image registry", e);
        }
    }

    private static String manifestKey(ImageReference image, String digest) {
        return "manifest " + image.pinned(digest);
    }

    private static String blobKey(ImageReference image, OciDescriptor blob) {
        return "blob " + image.pinned(blob.digest());
    }

    private static String authorizationKey(ImageReference pinned, RepositoryClient repository) {
        return "allowed " + pinned + " at " + repository.location().name() + " to "
                + repository.login().fingerprint();
    }

    @Override
    public void close() throws IOException {
        for (ImageExtractor.Blob blob : opened) {
            blob.content().close();
        }
        if (scratch != null) {
            DiskCache.delete(scratch);
        }
    }
}
