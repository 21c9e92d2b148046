package dev.jolm.catalog.files;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file or directory, and its name in messages. The two differ for files extracted from an image. */
public record PathWithDisplayName(Path path, String name) {
    public static PathWithDisplayName of(Path path) {
        return new PathWithDisplayName(path, path.toString());
    }

    public PathWithDisplayName resolve(String child) {
        return new PathWithDisplayName(path.resolve(child), nameOf(child));
    }

    private String nameOf(String child) {
        return name.isEmpty() || name.endsWith("/") ? name + child : name + "/" + child;
    }

    public String fileName() {
        return String.valueOf(path.toAbsolutePath().normalize().getFileName());
    }

    public SourceLocation location() {
        return new SourceLocation(name, 0);
    }

    public boolean isDirectory() {
        return Files.isDirectory(path);
    }

    public boolean isFile() {
        return Files.isRegularFile(path);
    }

    public boolean isHidden() {
        return fileName().startsWith(".");
    }

    /** The entries of this directory, sorted by name. */
    public List<PathWithDisplayName> children() {
        try (Stream<Path> entries = Files.list(path)) {
            // Keep the Path itself, because its name may not be representable in the locale's charset.
            return entries.map(entry -> new PathWithDisplayName(entry, nameOf(String.valueOf(entry.getFileName()))))
                    .sorted(Comparator.comparing(PathWithDisplayName::name))
                    .toList();
        } catch (IOException e) {
            throw unreadable(e);
        } catch (UncheckedIOException e) {
            throw unreadable(e.getCause());
        }
    }

    /** The non-hidden files directly in this directory, sorted by name. */
    public List<PathWithDisplayName> visibleFiles() {
        return children().stream()
                .filter(child -> !child.isHidden() && !child.isDirectory())
                .toList();
    }

    /** Rejects a symlink that points outside {@code root}, so that untrusted content cannot read local files. */
    public PathWithDisplayName confinedTo(PathWithDisplayName root) {
        try {
            if (!path.toRealPath().startsWith(root.path.toRealPath())) {
                throw new InputException(
                        location(),
                        "is a symlink that points outside " + root.name,
                        "replace it with a copy of its target");
            }
            return this;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public List<YamlDocument> documents() {
        return Yaml.read(path, name, new ParseMemoryLimiter("a file"));
    }

    /** At most the first {@code limit} bytes of this file. */
    public byte[] bytes(int limit) {
        try (InputStream in = Files.newInputStream(path)) {
            return in.readNBytes(limit);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The first {@code limit} bytes of this file as text. Empty if it is unreadable. */
    public String peek(int limit) {
        try {
            return isFile() ? TextFileReader.decode(bytes(limit)) : "";
        } catch (InputException unreadable) {
            return "";
        }
    }

    private InputException unreadable(@Nullable IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return new InputException(location(), "no such file or directory", "check the path");
        }
        return new InputException(
                location(),
                cause instanceof AccessDeniedException
                        ? new MessageWithRemedy("permission denied", "make it readable")
                        : new MessageWithRemedy("cannot be read: " + cause));
    }
}
