package dev.jolm.cli.options;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** A temporary directory that is deleted on close, or when Ctrl-C ends the command. */
public final class TempDirectory implements AutoCloseable {
    private final Path path;
    private final Thread atExit = new Thread(this::delete);

    public TempDirectory() {
        try {
            path = Files.createTempDirectory("jolm-");
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot create a directory in " + System.getProperty("java.io.tmpdir") + "; make it writable", e);
        }
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        delete();
    }

    private void delete() {
        try {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            LoggerFactory.getLogger(TempDirectory.class).debug("Cannot delete {}", path, e);
        }
    }
}
