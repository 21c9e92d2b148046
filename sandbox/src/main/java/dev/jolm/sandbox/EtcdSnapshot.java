package dev.jolm.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A copy of a stopped etcd's data directory. It can be restored any number of times, until it is closed. */
public final class EtcdSnapshot implements AutoCloseable {
    private final Path directory;

    private EtcdSnapshot(Path directory) {
        this.directory = directory;
    }

    static EtcdSnapshot of(Path data, Path parent) {
        try {
            Path directory = Files.createTempDirectory(parent, "snapshot-");
            copy(data, directory);
            return new EtcdSnapshot(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void restoreTo(Path data) {
        try {
            FileUtils.cleanDirectory(data.toFile());
            copy(directory, data);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Skips the empty 64 MB file that etcd allocates for its next log segment. */
    private static void copy(Path from, Path to) throws IOException {
        FileUtils.copyDirectory(
                from.toFile(), to.toFile(), file -> !file.getName().endsWith(".tmp"));
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(directory.toFile());
    }
}
