package dev.jolm.catalog.fbc;

import dev.jolm.api.InputException;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a file-based catalog. An invalid package is reported and omitted. A bundle with a malformed requirement is also
 * reported as an error, but is kept because it affects only users who select it.
 */
public final class FileBasedCatalogReader {
    /** Finds an object of a catalog in unparsed text. */
    public static final Pattern OLM_SCHEMA = Pattern.compile("(?i)schema[\"']?\\s*:\\s*[\"']?olm\\.");

    private static final int MAX_IGNORE_FILE_BYTES = 64 << 10;

    private FileBasedCatalogReader() {}

    /**
     * Reads a directory or a single file.
     *
     * @throws InputException if a file cannot be parsed, because the affected packages are then unknown
     */
    public static CatalogLoadResult read(Path root, DiskSpool spool) {
        return read(root, root.toString(), spool);
    }

    /** Like {@link #read(Path, Spool)}, but messages refer to the root as {@code displayName}. */
    public static CatalogLoadResult read(Path root, String displayName, DiskSpool spool) {
        var builder = new CatalogBuilder();
        builder.add(read(new PathWithDisplayName(root, displayName), new FbcObjectParser(spool), step -> {}));
        return builder.build();
    }

    /** Reads all files under a directory. {@code progress} may be called from any thread. */
    public static List<CatalogFragment> read(
            PathWithDisplayName root, FbcObjectParser blobs, Consumer<String> progress) {
        List<PathWithDisplayName> files = files(root);
        var started = new AtomicInteger();
        return ParallelParser.map(files, file -> {
                    progress.accept(
                            "Reading file " + started.incrementAndGet() + " of " + files.size() + ": " + file.name());
                    return read(file, blobs::read);
                })
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Applies {@code reader} to each object in a file. Only one object is in memory at a time. */
    public static List<CatalogFragment> read(
            PathWithDisplayName file, Function<DocumentField, List<CatalogFragment>> reader) {
        List<CatalogFragment> catalogFragments = new ArrayList<>();
        try {
            Yaml.forEach(
                    file.path(),
                    file.name(),
                    document -> catalogFragments.addAll(reader.apply(DocumentField.of(document))));
        } catch (InputException e) {
            if (file.fileName().matches("(?i).*\\.(ya?ml|json)") || !file.isFile()) {
                throw e;
            }
            throw e.withAdvice(FbcObjectParser.IGNORE_HINT);
        }
        return catalogFragments;
    }

    /** Whether a file's text has a catalog's objects and names a package. This is much faster than parsing it. */
    static boolean mayDefine(PathWithDisplayName file, String packageName) {
        String text = file.peek(Integer.MAX_VALUE);
        return text.contains(packageName) && OLM_SCHEMA.matcher(text).find();
    }

    /** The files that belong to the catalog, by name. */
    public static List<PathWithDisplayName> files(PathWithDisplayName root) {
        if (!root.isDirectory()) {
            return List.of(root);
        }
        List<PathWithDisplayName> files = new ArrayList<>();
        collect(root, root, List.of(), IndexIgnore.NONE, files);
        return files;
    }

    private static void collect(
            PathWithDisplayName root,
            PathWithDisplayName directory,
            List<String> path,
            IndexIgnore inherited,
            List<PathWithDisplayName> files) {
        IndexIgnore ignore = withRulesOf(directory.resolve(IndexIgnore.FILE_NAME), root, inherited, path.size());
        for (PathWithDisplayName child : directory.children()) {
            InterruptChecks.check();
            List<String> childPath =
                    Stream.concat(path.stream(), Stream.of(child.fileName())).toList();
            if (child.isDirectory() && !Files.isSymbolicLink(child.path())) {
                collect(root, child, childPath, ignore, files);
            } else if (!child.fileName().equals(IndexIgnore.FILE_NAME)
                    && !ignore.ignores(childPath)
                    && child.confinedTo(root).isFile()) {
                files.add(child);
            }
        }
    }

    private static IndexIgnore withRulesOf(
            PathWithDisplayName file, PathWithDisplayName root, IndexIgnore inherited, int depth) {
        if (!file.isFile()) {
            return inherited;
        }
        byte[] content = file.confinedTo(root).bytes(MAX_IGNORE_FILE_BYTES + 1);
        if (content.length > MAX_IGNORE_FILE_BYTES) {
            throw new InputException(file.location(), "is larger than 64 KiB", "use fewer, wider patterns");
        }
        return inherited.with(TextFileReader.decode(content), depth);
    }
}
