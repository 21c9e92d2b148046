package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A directory in the OCI image layout, whose images are named in full, as {@code REGISTRY/REPOSITORY:TAG}. Nothing in
 * it is trusted: content is checked against its digest, and no link is followed. Thread-safe.
 */
public final class OciLayout implements AutoCloseable {
    private static final String MARKER = "oci-layout";
    private static final String INDEX = "index.json";
    private static final String PARTIAL = ".partial";
    private static final String NAME = "org.opencontainers.image.ref.name";
    private static final int DOCUMENT_BYTES = 64 << 20;

    private final Path root;
    private final boolean destination;
    private final SortedMap<String, JsonNode> named = new TreeMap<>();

    /** Entries that other tools wrote. */
    private final List<JsonNode> unnamed = new ArrayList<>();

    private final Set<String> intact = ConcurrentHashMap.newKeySet();
    private @Nullable FileChannel lock;

    private OciLayout(Path root, boolean destination) {
        this.root = root;
        this.destination = destination;
    }

    public static boolean isLayout(Path directory) {
        return Files.exists(directory.resolve(MARKER));
    }

    /** @throws InputException if its index is unusable */
    public static OciLayout toRead(Path directory) {
        var layout = new OciLayout(directory, false);
        layout.readIndex();
        return layout;
    }

    /**
     * A layout in which damaged content counts as absent, so that it is written again.
     *
     * @param dryRun whether to leave the disk as it is
     * @throws InputException if the directory holds something else, or is in use
     */
    public static OciLayout toWrite(Path directory, boolean dryRun) {
        var layout = new OciLayout(directory, true);
        try {
            layout.requireNothingElse();
            if (!dryRun) {
                layout.create();
            }
            if (Files.exists(directory.resolve(INDEX))) {
                layout.readIndex();
            }
            return layout;
        } catch (IOException e) {
            layout.close();
            throw new InputException(layout.diskError(e), e);
        } catch (InputException e) {
            layout.close();
            throw e;
        }
    }

    public Path root() {
        return root;
    }

    /** Reads a JSON file that has no digest to be checked against, such as the index. */
    public static JsonNode readDocument(Path file) {
        try {
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) > DOCUMENT_BYTES) {
                throw new InputException(
                        file + " is missing, or is not a regular file of at most 64 MiB", "copy the archive again");
            }
            return Json.parse(Files.readString(file));
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + reason(e) + "; copy the archive again", e);
        } catch (InputException e) {
            if (e.getCause() == null) {
                throw e;
            }
            throw new InputException(file + " is not valid JSON, so the archive is damaged; copy it again", e);
        }
    }

    /**
     * Saves the index, and then a file beside it. Until now an interruption loses the new names, but not their content.
     */
    public void commit(String name, JsonNode content) {
        saveIndex();
        writeDocument(name, content);
        try {
            MoreFiles.deleteRecursively(root.resolve(PARTIAL), RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new RegistryException(diskError(e), e);
        }
    }

    private void writeDocument(String name, JsonNode content) {
        try {
            Path written = Files.writeString(partial(name), content.toPrettyString() + "\n");
            Files.move(written, root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new RegistryException(diskError(e), e);
        }
    }

    private synchronized void saveIndex() {
        ObjectNode index = Json.object().put("schemaVersion", 2).put("mediaType", ImageManifest.OCI_INDEX);
        index.putArray("manifests").addAll(unnamed).addAll(named.values());
        writeDocument(INDEX, index);
    }

    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            throw new RegistryException(diskError(e), e);
        }
    }

    boolean isDestination() {
        return destination;
    }

    synchronized Optional<String> digestOf(String image) {
        return Optional.ofNullable(named.get(image)).map(entry -> Json.text(entry.path("digest")));
    }

    void name(String image, OciDescriptor manifest) {
        ObjectNode entry = Json.tree(manifest, ObjectNode.class);
        entry.putObject("annotations").put(NAME, image);
        synchronized (this) {
            named.put(image, entry);
        }
    }

    /** Whether a file stands for the blob, whatever it contains. */
    boolean hasFile(String digest) {
        return Files.exists(path(digest), LinkOption.NOFOLLOW_LINKS);
    }

    boolean hasIntact(String digest) {
        if (!intact.contains(digest) && isPlainFile(path(digest))) {
            try (InputStream content = Files.newInputStream(path(digest))) {
                if (Digests.matches(content, digest)) {
                    intact.add(digest);
                }
            } catch (IOException unreadable) {
                return false;
            }
        }
        return intact.contains(digest);
    }

    /** The caller checks the content. */
    InputStream open(String digest) throws IOException {
        if (!isPlainFile(path(digest))) {
            throw damaged(digest);
        }
        return Files.newInputStream(path(digest), LinkOption.NOFOLLOW_LINKS);
    }

    RegistryException damaged(String digest) {
        String fault = isPlainFile(path(digest)) ? "does not match its digest" : "is not a regular file";
        return new RegistryException("the archive is damaged: " + path(digest) + " "
                + (hasFile(digest) ? fault : "is missing")
                + "; run the command that wrote it again, which repairs it, or copy it again");
    }

    /** A file for content on its way in. It outlives an interruption. */
    Path partial(String name) throws IOException {
        Path file = directory(root.resolve(PARTIAL)).resolve(name.replace(':', '-'));
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            Files.deleteIfExists(file);
            Files.createFile(file);
        }
        return file;
    }

    /** Moves in a file that is known to match the digest. */
    void adopt(String digest, Path file) throws IOException {
        directory(root.resolve("blobs"));
        directory(requireNonNull(path(digest).getParent()));
        Files.move(file, path(digest), StandardCopyOption.ATOMIC_MOVE);
        intact.add(digest);
    }

    String diskError(IOException failure) {
        return "cannot use the archive " + root + ": " + reason(failure) + "; check its permissions and free space";
    }

    private static String reason(IOException failure) {
        return failure instanceof AccessDeniedException ? "permission denied" : String.valueOf(failure.getMessage());
    }

    private Path path(String digest) {
        if (!Digests.isValid(digest)) {
            throw new RegistryException(
                    "the archive is damaged: " + root.resolve(INDEX) + " has an invalid digest; copy it again");
        }
        return root.resolve("blobs").resolve(digest.replace(':', '/'));
    }

    private boolean isPlainFile(Path blob) {
        return Files.isRegularFile(blob, LinkOption.NOFOLLOW_LINKS)
                && !Files.isSymbolicLink(requireNonNull(blob.getParent()))
                && !Files.isSymbolicLink(root.resolve("blobs"));
    }

    private static Path directory(Path path) throws IOException {
        if (Files.isSymbolicLink(path)) {
            throw new IOException(path + " is a link");
        }
        return Files.isDirectory(path) ? path : Files.createDirectories(path);
    }

    private void readIndex() {
        JsonNode entries = readDocument(root.resolve(INDEX)).path("manifests");
        if (!entries.isArray()) {
            throw new InputException(
                    root.resolve(INDEX) + " has no list of manifests, so the archive is damaged", "copy it again");
        }
        for (JsonNode entry : entries) {
            String name = Json.text(entry.path("annotations").path(NAME));
            if (name.isEmpty() || named.putIfAbsent(name, entry) != null) {
                unnamed.add(entry);
            }
        }
    }

    /** The root of a removable disk counts as empty. */
    private void requireNothingElse() throws IOException {
        if (!Files.exists(root) || isLayout(root)) {
            return;
        }
        if (Files.isDirectory(root)) {
            try (Stream<Path> files = Files.list(root)) {
                if (files.allMatch(file -> String.valueOf(file.getFileName()).matches("\\..*|lost\\+found"))) {
                    return;
                }
            }
        }
        throw new InputException(root + " exists and is not an archive", "name a new or empty directory");
    }

    private void create() throws IOException {
        FileChannel marker = FileChannel.open(
                (Files.isDirectory(root) ? root : Files.createDirectories(root)).resolve(MARKER),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                LinkOption.NOFOLLOW_LINKS);
        if (!tryLock(marker)) {
            marker.close();
            throw new InputException("another command is writing the archive " + root, "wait for it to end");
        }
        lock = marker;
        marker.truncate(0).write(UTF_8.encode("{\"imageLayoutVersion\":\"1.0.0\"}\n"));
        directory(root.resolve("blobs"));
        if (!Files.exists(root.resolve(INDEX))) {
            saveIndex();
        }
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }
}
