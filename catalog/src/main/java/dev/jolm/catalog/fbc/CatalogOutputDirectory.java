package dev.jolm.catalog.fbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.TextFileReader;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An output directory that may also contain the user's files. Checksums of generated files are stored as comments in
 * {@code .indexignore}, the only file not parsed as catalog content. A file with a different checksum is the user's.
 */
final class CatalogOutputDirectory {
    private static final String PARTIAL = ".jolm-partial";
    private static final String RECORD = "# built by jolm: ";
    private static final Pattern RECORDED =
            Pattern.compile(RECORD + "((?:[a-z0-9-]+/catalog|custom)\\.(?:json|yaml)) (\\p{XDigit}{64})");

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private record Built(String path, String sha256) {}

    private final Path root;
    private final List<String> ownersRules = new ArrayList<>();
    private final Set<Built> earlier = new LinkedHashSet<>();

    CatalogOutputDirectory(Path root) {
        this.root = root;
    }

    /**
     * Files are staged first, so after a failure or a kill each one is either entirely old or entirely new.
     *
     * @param checkForeign is given each of the user's files
     * @param review is given the generated files that will change or go
     */
    CatalogWriter.Outcome replace(
            Map<String, Content> files,
            Consumer<PathWithDisplayName> checkForeign,
            Consumer<List<PathWithDisplayName>> review) {
        try {
            readRecord();
            List<String> stale = earlier.stream()
                    .map(Built::path)
                    .distinct()
                    .filter(path -> !files.containsKey(path) && isOurs(path))
                    .toList();
            files.keySet().forEach(this::checkFree);
            Files.createDirectories(root);
            List<String> foreign =
                    foreign(path -> files.containsKey(path) || stale.contains(path) || path.endsWith(PARTIAL));
            foreign.stream().map(this::named).forEach(checkForeign);
            writeRecord(earlier);
            List<Built> built = stage(
                    files,
                    staged -> review.accept(Stream.concat(
                                    stale.stream(),
                                    staged.stream().filter(this::changesAFile).map(Built::path))
                            .map(this::named)
                            .toList()));
            writeRecord(Stream.concat(earlier.stream(), built.stream()).toList());
            for (Built file : built) {
                publish(file.path);
            }
            for (String path : stale) {
                remove(path);
            }
            writeRecord(built);
            return new CatalogWriter.Outcome(stale, foreign);
        } catch (IOException e) {
            throw unwritable(e);
        } catch (UncheckedIOException e) {
            throw unwritable(requireNonNull(e.getCause()));
        }
    }

    /** After a killed build, a file can have two recorded checksums, so it may differ from a recorded one. */
    private boolean changesAFile(Built staged) {
        return Files.exists(root.resolve(staged.path))
                && earlier.stream().anyMatch(old -> old.path.equals(staged.path) && !old.equals(staged));
    }

    private PathWithDisplayName named(String path) {
        return PathWithDisplayName.of(root.resolve(path));
    }

    /**
     * Changes one file of any catalog. If a build wrote it, later builds may still replace it.
     *
     * @param check is given the new content before it takes effect
     */
    static void edit(Path file, String text, Consumer<Path> check) {
        Path folder = requireNonNull(file.getParent());
        var directory = new CatalogOutputDirectory(Objects.requireNonNullElse(folder.getParent(), folder));
        try {
            directory.edit(directory.root.relativize(file).toString().replace('\\', '/'), text, check);
        } catch (IOException e) {
            throw directory.unwritable(e);
        } catch (UncheckedIOException e) {
            throw directory.unwritable(requireNonNull(e.getCause()));
        }
    }

    private void edit(String path, String text, Consumer<Path> check) throws IOException {
        readRecord();
        boolean ours = isOurs(path);
        Path partial = root.resolve(path + PARTIAL);
        try {
            Built built = write(path, out -> out.write(text.getBytes(UTF_8)));
            check.accept(partial);
            if (partial.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(root.resolve(path)));
            }
            if (ours) {
                writeRecord(Stream.concat(earlier.stream(), Stream.of(built)).toList());
            }
            publish(path);
            if (ours) {
                writeRecord(earlier.stream()
                        .map(old -> old.path.equals(path) ? built : old)
                        .distinct()
                        .toList());
            }
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private RuntimeException unwritable(IOException cause) {
        return cause instanceof AccessDeniedException
                ? new InputException(
                        new MessageWithRemedy(
                                cause.getMessage() + ": permission denied",
                                "make it writable, or choose another directory"),
                        cause)
                : new UncheckedIOException("cannot write to " + root + ": " + cause.getMessage(), cause);
    }

    private void readRecord() throws IOException {
        checkDirectory(root);
        Path file = root.resolve(IndexIgnore.FILE_NAME);
        for (String line :
                Files.exists(file) ? TextFileReader.read(file).lines().toList() : List.<String>of()) {
            Matcher recorded = RECORDED.matcher(line);
            if (recorded.matches()) {
                earlier.add(new Built(recorded.group(1), recorded.group(2)));
            } else if (!line.equals("*" + PARTIAL)) {
                ownersRules.add(line);
            }
        }
    }

    private void writeRecord(Collection<Built> files) throws IOException {
        List<String> lines = new ArrayList<>(ownersRules);
        lines.add("*" + PARTIAL);
        files.forEach(file -> lines.add(RECORD + file.path + " " + file.sha256));
        write(IndexIgnore.FILE_NAME, out -> out.write((String.join("\n", lines) + "\n").getBytes(UTF_8)));
        publish(IndexIgnore.FILE_NAME);
    }

    private void checkFree(String path) {
        Path file = root.resolve(path);
        checkDirectory(file.getParent());
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !isOurs(path)) {
            throw new InputException(
                    SourceLocation.of(file),
                    "would be overwritten, but jolm did not write it or it has been edited",
                    "move it, or choose another directory");
        }
    }

    private static void checkDirectory(@Nullable Path directory) {
        if (directory != null && Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new InputException(
                    SourceLocation.of(directory),
                    "is a file, but the catalog needs a directory there",
                    "move it, or choose another directory");
        }
    }

    private boolean isOurs(String path) {
        Path file = root.resolve(path);
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && earlier.contains(
                        new Built(path, sha256(OutputStream.nullOutputStream(), out -> Files.copy(file, out))));
    }

    private List<Built> stage(Map<String, Content> files, Consumer<List<Built>> review) throws IOException {
        try {
            List<Built> staged =
                    ParallelParser.map(List.copyOf(files.entrySet()), file -> write(file.getKey(), file.getValue()));
            review.accept(staged);
            return staged;
        } catch (RuntimeException e) {
            for (String path : files.keySet()) {
                remove(path + PARTIAL);
            }
            throw e;
        }
    }

    private Built write(String path, Content content) {
        Path partial = root.resolve(path + PARTIAL);
        try {
            Files.createDirectories(requireNonNull(partial.getParent()));
            Files.deleteIfExists(partial);
            return new Built(path, sha256(Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW), content));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sha256(OutputStream target, Content content) {
        MessageDigest digest = Hashes.digest("SHA-256");
        try (OutputStream out = new BufferedOutputStream(new DigestOutputStream(target, digest))) {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private void publish(String path) throws IOException {
        Files.move(root.resolve(path + PARTIAL), root.resolve(path), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes a file, and its package directory if that becomes empty. */
    private void remove(String path) throws IOException {
        Files.deleteIfExists(root.resolve(path));
        PathWithDisplayName directory =
                PathWithDisplayName.of(root.resolve(path).resolveSibling(""));
        if (path.contains("/")
                && Files.isDirectory(directory.path(), LinkOption.NOFOLLOW_LINKS)
                && directory.children().isEmpty()) {
            Files.delete(directory.path());
        }
    }

    private List<String> foreign(Predicate<String> built) {
        return FileBasedCatalogReader.files(PathWithDisplayName.of(root)).stream()
                .map(file -> root.relativize(file.path()).toString().replace('\\', '/'))
                .filter(built.negate())
                .toList();
    }
}
