package dev.jolm.registry.oci;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** An image that a container runtime has unpacked. Links are resolved inside the image, as for a pulled one. */
public final class MountedImage {
    private static final int MAX_LINKS = 40;
    private static final int MAX_DEPTH = 64;

    private final Path root;
    private final Path scratch;
    private long bytes;
    private int files;

    /** @param scratch a temporary directory for copies, which is emptied */
    public MountedImage(Path root, Path scratch) {
        this.root = root;
        this.scratch = scratch;
        DiskCache.delete(scratch);
    }

    /** @throws InputException or {@link RegistryException} if it is not a bundle */
    public BundleManifests bundle() {
        var bundle = new PathWithDisplayName(scratch, "bundle");
        export(ImageContentReader.METADATA, scratch.resolve(ImageContentReader.METADATA), ImageSizeLimits.BUNDLE);
        String directory = ImageContentReader.namedManifestsDirectory(bundle)
                .filter(named -> Files.isDirectory(locate(named)))
                .orElse(ImageContentReader.MANIFESTS);
        if (!export(directory, scratch.resolve(directory), ImageSizeLimits.BUNDLE)) {
            throw new InputException(ImageContentReader.NO_BUNDLE);
        }
        return BundleManifestReader.read(bundle.path(), bundle.name());
    }

    /** @throws InputException or {@link RegistryException} if the directory cannot be read */
    public CatalogLoadResult catalog(String directory, DiskSpool spool) {
        if (!export(directory, scratch, ImageSizeLimits.CATALOG)) {
            throw new InputException("the image has no directory " + UntrustedTextFormatter.oneLine(directory)
                    + "; set the catalog directory in spec.grpcPodConfig.extractContent.catalogDir");
        }
        return FileBasedCatalogReader.read(scratch, directory, spool);
    }

    /** Returns false if the directory does not exist. */
    private boolean export(String directory, Path target, ImageSizeLimits limits) {
        if (!Files.isDirectory(locate(directory))) {
            return false;
        }
        copy(directory, target, limits, 0);
        return true;
    }

    private void copy(String name, Path target, ImageSizeLimits limits, int depth) {
        Path source = locate(name);
        if (++files > limits.files() || depth > MAX_DEPTH) {
            throw new InputException("the image has too many files, or links that form a loop; make it smaller");
        }
        try {
            if (Files.isDirectory(source)) {
                Files.createDirectories(target);
                for (Path child : children(source)) {
                    copy(name + "/" + child, target.resolve(child), limits, depth + 1);
                }
            } else if (Files.isRegularFile(source)) {
                bytes += Files.size(source);
                if (bytes > limits.extractedBytes()) {
                    throw ImageSizeLimits.exceeded("its files have", limits.extractedBytes());
                }
                Files.copy(source, target, StandardCopyOption.REPLACE_EXISTING);
            } else if (!Files.exists(source)) {
                throw new InputException(
                        UntrustedTextFormatter.oneLine(name) + " in the image is a dangling symlink; remove it");
            }
        } catch (AccessDeniedException e) {
            throw new InputException(
                    UntrustedTextFormatter.oneLine(name)
                            + " in the image is not world-readable; change its mode, or set"
                            + " spec.grpcPodConfig.securityContextConfig to legacy",
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> children(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(Path::getFileName).toList();
        }
    }

    /** The OS would resolve an absolute symlink against this process's root, not the image's. */
    private Path locate(String name) {
        Deque<String> ahead = new ArrayDeque<>(List.of(name.split("/", -1)));
        Path at = root;
        for (int links = 0; !ahead.isEmpty(); ) {
            String part = ahead.pop();
            Path next = at.resolve(part);
            if (part.equals("..")) {
                at = at.equals(root) ? root : requireNonNull(at.getParent());
            } else if (!part.isEmpty() && !part.equals(".") && Files.isSymbolicLink(next)) {
                String target = linkTarget(next, name, ++links);
                List<String> parts = new ArrayList<>(List.of(target.split("/", -1)));
                Collections.reverse(parts);
                parts.forEach(ahead::push);
                at = target.startsWith("/") ? root : at;
            } else if (!part.equals(".")) {
                at = next;
            }
        }
        return at;
    }

    private static String linkTarget(Path link, String name, int count) {
        if (count > MAX_LINKS) {
            throw new InputException(
                    UntrustedTextFormatter.oneLine(name) + " in the image is a symlink loop; remove it");
        }
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
