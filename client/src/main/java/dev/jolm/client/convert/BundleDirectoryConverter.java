package dev.jolm.client.convert;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Copies a directory of bundles and converts their manifests. Nothing is written until all have been read. */
public final class BundleDirectoryConverter {
    private static final int MAX_DEPTH = 32;

    private final PathWithDisplayName root;
    private final List<PathWithDisplayName> entries = new ArrayList<>();
    private final SortedMap<Path, ConvertedManifestFile> converted = new TreeMap<>();

    private BundleDirectoryConverter(PathWithDisplayName root) {
        this.root = root;
    }

    /**
     * Writes the converted copy.
     *
     * @param out a directory outside the source that is empty or does not exist yet
     * @return the files that differ from their originals
     * @throws InputException if the source has no bundle or an invalid manifest, or {@code out} cannot be used
     */
    public static List<ConvertedManifestFile> write(Path source, Path out) {
        var conversion = new BundleDirectoryConverter(PathWithDisplayName.of(source));
        try {
            check(source, out);
            if (!conversion.read(conversion.root, 0)) {
                throw new InputException(
                        SourceLocation.of(source),
                        "contains no ClusterServiceVersion; specify a bundle or package directory");
            }
            conversion.writeTo(out);
        } catch (AccessDeniedException e) {
            throw new InputException(
                    e.getMessage() + ": permission denied; change its permissions, or choose another directory", e);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to " + out + ": " + e.getMessage(), e);
        }
        return List.copyOf(conversion.converted.values());
    }

    private static void check(Path source, Path out) throws IOException {
        if (!Files.isDirectory(source)) {
            throw new InputException(
                    SourceLocation.of(source), "is not a directory; specify a bundle or package directory");
        }
        Path existing = out.toAbsolutePath().normalize();
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing)) {
            throw new InputException(
                    SourceLocation.of(existing), "is not a directory; choose another location for the copy");
        }
        if (existing.toRealPath().startsWith(source.toRealPath())) {
            throw new InputException(
                    SourceLocation.of(out),
                    "is inside " + source + ", which is never modified; choose a directory outside it");
        }
        if (Files.exists(out.normalize())
                && !PathWithDisplayName.of(out.normalize()).children().isEmpty()) {
            throw new InputException(
                    SourceLocation.of(out), "is not empty, and files are never overwritten; choose a new directory");
        }
    }

    /**
     * Returns whether there is a CSV in or below the directory. Other directories, such as a bundle's tests, hold no
     * manifests.
     */
    private boolean read(PathWithDisplayName directory, int depth) {
        if (depth > MAX_DEPTH) {
            throw new InputException(
                    directory.location(),
                    "is more than " + MAX_DEPTH + " directories deep; specify a directory closer to the bundles");
        }
        List<PathWithDisplayName> children = directory.children().stream()
                .filter(child -> !child.fileName().equals(".git"))
                .map(child -> child.confinedTo(root))
                .toList();
        entries.addAll(children);
        List<PathWithDisplayName> files = directory.visibleFiles();
        boolean hasCsv = files.stream()
                .filter(BundleManifestReader::mentionsCsv)
                .flatMap(file -> BundleManifestReader.inFile(file).stream())
                .anyMatch(BundleManifestReader::isCsv);
        for (PathWithDisplayName child : children) {
            if (Files.isDirectory(child.path(), LinkOption.NOFOLLOW_LINKS)) {
                hasCsv |= read(child, depth + 1);
            }
        }
        if (hasCsv) {
            files.stream()
                    .filter(file -> !BundleManifestReader.inFile(file).isEmpty())
                    .forEach(file -> ConvertedManifestFile.of(file, below(file).toString())
                            .ifPresent(result -> converted.put(below(file), result)));
        }
        return hasCsv;
    }

    private void writeTo(Path out) throws IOException {
        Path top = Files.createDirectories(out.toAbsolutePath().normalize());
        for (PathWithDisplayName entry : entries) {
            Path target = top.resolve(below(entry));
            ConvertedManifestFile changed = converted.get(below(entry));
            if (changed != null) {
                Files.writeString(target, changed.text(), StandardOpenOption.CREATE_NEW);
            } else if (entry.isFile()) {
                Files.copy(entry.path(), target);
            } else if (Files.isSymbolicLink(entry.path())) {
                Path linked = top.resolve(
                        root.path().toRealPath().relativize(entry.path().toRealPath()));
                Files.createSymbolicLink(
                        target,
                        Path.of(".").resolve(requireNonNull(target.getParent()).relativize(linked)));
            } else if (entry.isDirectory()) {
                Files.createDirectory(target);
            }
        }
    }

    private Path below(PathWithDisplayName entry) {
        return root.path().relativize(entry.path());
    }
}
