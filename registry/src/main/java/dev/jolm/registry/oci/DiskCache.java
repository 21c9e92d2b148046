package dev.jolm.registry.oci;

import static java.util.Comparator.comparing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.jolm.api.Hashes;
import dev.jolm.api.memory.ParseMemoryScope;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An LRU file cache. It needs no lock, even between processes: each entry is one file that is created by an atomic
 * rename, verified on every read, and read through a handle that stays valid if the file is deleted.
 */
final class DiskCache {
    private static final Logger LOG = LoggerFactory.getLogger(DiskCache.class);
    private static final Pattern ENTRY_NAME = Pattern.compile("[0-9a-f]{64}");
    private static final String SCRATCH_PREFIX = "jolm-";
    private static final Duration ABANDONED = Duration.ofHours(3);
    private static final int BLOCK_BYTES = 4096;

    private record Entry(Path file, long bytes, FileTime used) {}

    private final Path entries;
    private final Path scratch;
    private final long capacity;

    /** The bytes that may be added before the directory is scanned again. */
    private long allowance;

    DiskCache(Path directory, long capacity) {
        this.entries = directory.resolve("images");
        this.scratch = directory.resolve("unpacking");
        this.capacity = capacity;
    }

    /** Creates a temporary directory on the cache's file system. The caller must {@link #delete} it. */
    Path tempDirectory() throws IOException {
        Path parent = privateDirectory(scratch);
        sweep();
        return Files.createTempDirectory(parent, SCRATCH_PREFIX);
    }

    /** The content that {@link #write} stored, unless it is missing or corrupt. */
    Optional<byte[]> read(String key) {
        try {
            ParseMemoryScope.charge(2 * Files.size(file(key)));
            byte[] stored = Files.readAllBytes(file(key));
            if (stored.length < Long.BYTES) {
                return Optional.empty();
            }
            touch(key);
            byte[] content = Arrays.copyOfRange(stored, Long.BYTES, stored.length);
            return ByteBuffer.wrap(stored).getLong() == checksum(content) ? Optional.of(content) : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    void write(String key, byte[] content) throws IOException {
        Path draft = Files.createTempFile(privateDirectory(scratch), SCRATCH_PREFIX, "");
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                out.write(ByteBuffer.allocate(Long.BYTES)
                        .putLong(checksum(content))
                        .array());
                out.write(content);
            }
            adopt(key, draft);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Opens a file that {@link #adopt} stored, unless it is missing or no longer matches its digest. */
    Optional<SeekableByteChannel> open(String key, String digest) {
        try {
            SeekableByteChannel content = Files.newByteChannel(file(key));
            boolean sound = false;
            try {
                sound = Digests.matches(Channels.newInputStream(content), digest);
            } finally {
                if (!sound) {
                    content.close();
                }
            }
            touch(key);
            return sound ? Optional.of(content) : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** Moves a finished file from a temporary directory into the cache. */
    void adopt(String key, Path finished) throws IOException {
        long bytes = onDisk(Files.size(finished));
        if (bytes <= capacity) {
            privateDirectory(entries);
            Files.move(finished, file(key), StandardCopyOption.ATOMIC_MOVE);
            added(bytes);
        }
    }

    /** A reader that has the entry open is not disturbed. */
    void remove(String key) {
        delete(file(key));
    }

    /** Fills a file in a temporary directory. */
    interface Download {
        void complete() throws IOException;
    }

    /**
     * Runs a download into the empty {@code file}, after copying into it what an earlier download of this key left. Each
     * file has one writer, so downloads of the same key never wait for or corrupt each other.
     *
     * @param size the size of the complete file
     */
    void resume(String key, long size, Path file, Download download) throws IOException {
        if (size > capacity || onDisk(size) > capacity) {
            download.complete();
            return;
        }
        String partial = "partial " + key;
        copy(partial, file);
        link(partial, file);
        boolean complete = false;
        try {
            download.complete();
            complete = true;
        } finally {
            try {
                if (complete || Files.size(file) == 0) {
                    Files.deleteIfExists(file(partial));
                } else {
                    adopt(partial, file);
                }
            } catch (IOException e) {
                LOG.debug("Cannot update {}", file(partial), e);
            }
        }
    }

    private void copy(String key, Path target) throws IOException {
        try (SeekableByteChannel stored = Files.newByteChannel(file(key));
                OutputStream out = Files.newOutputStream(target)) {
            Channels.newInputStream(stored).transferTo(out);
        } catch (NoSuchFileException absent) {
            // There is nothing to resume.
        }
    }

    /** Makes a growing file an entry, so that it survives if the process is killed. */
    private void link(String key, Path growing) {
        try {
            Path link = Files.createLink(growing.resolveSibling(growing.getFileName() + ".link"), growing);
            privateDirectory(entries);
            Files.move(link, file(key), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | UnsupportedOperationException e) {
            LOG.debug("Cannot link {}", growing, e);
        }
    }

    /** Best-effort removal of a file or directory. Leftovers are cleaned up later. */
    static void delete(Path path) {
        try {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            LOG.debug("Cannot delete {}", path, e);
        }
    }

    private synchronized void added(long bytes) throws IOException {
        allowance -= bytes;
        if (allowance < 0) {
            // Other processes also add to the directory, so rescan it regularly.
            allowance = Math.min(capacity - evict(), capacity / 10);
            sweep();
        }
    }

    /** Returns the bytes that remain. Frees an extra tenth, so that a full cache is not listed on every write. */
    private long evict() throws IOException {
        List<Entry> oldestFirst = list(entries, name -> ENTRY_NAME.matcher(name).matches());
        long total = oldestFirst.stream().mapToLong(Entry::bytes).sum();
        long goal = total > capacity ? capacity - capacity / 10 : capacity;
        for (Iterator<Entry> next = oldestFirst.iterator(); total > goal; ) {
            Entry entry = next.next();
            delete(entry.file);
            total -= entry.bytes;
        }
        return total;
    }

    /** Removes temporary files left by killed processes. */
    private void sweep() throws IOException {
        FileTime cutoff = FileTime.from(Instant.now().minus(ABANDONED));
        list(scratch, name -> name.startsWith(SCRATCH_PREFIX)).stream()
                .filter(entry -> entry.used.compareTo(cutoff) < 0 && !hasChangedSince(entry.file, cutoff))
                .forEach(entry -> delete(entry.file));
    }

    /** Appending to a file does not change the time of its directory. */
    private static boolean hasChangedSince(Path tree, FileTime time) {
        try (Stream<Path> changed = Files.find(
                tree,
                Integer.MAX_VALUE,
                (file, attributes) -> attributes.lastModifiedTime().compareTo(time) >= 0)) {
            return changed.findAny().isPresent();
        } catch (IOException | UncheckedIOException changingMeanwhile) {
            return true;
        }
    }

    private static List<Entry> list(Path folder, Predicate<String> ours) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> ours.test(String.valueOf(file.getFileName())))
                    .flatMap(DiskCache::describe)
                    .sorted(comparing(Entry::used))
                    .toList();
        }
    }

    private static Stream<Entry> describe(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return Stream.of(new Entry(file, onDisk(attributes.size()), attributes.lastModifiedTime()));
        } catch (IOException goneMeanwhile) {
            return Stream.empty();
        }
    }

    private void touch(String key) {
        if (!file(key).toFile().setLastModified(System.currentTimeMillis())) {
            LOG.debug("Cannot mark {} as used", file(key));
        }
    }

    private Path file(String key) {
        return entries.resolve(Hashes.sha256(key));
    }

    /** Private images must not be readable by other local users. */
    private static Path privateDirectory(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
        }
        return folder;
    }

    private static long onDisk(long bytes) {
        return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    }

    private static long checksum(byte[] content) {
        var crc = new CRC32();
        crc.update(content);
        return crc.getValue();
    }
}
