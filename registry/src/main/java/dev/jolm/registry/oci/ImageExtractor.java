package dev.jolm.registry.oci;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InterruptChecks;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageFileTree.Content;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;

/**
 * Extracts directories from an image. One pass over the layers indexes the file system and stages the files in the
 * expected directories. A second pass is needed only for links to files elsewhere.
 */
final class ImageExtractor {
    private static final int ENTRY_OVERHEAD = 512;

    /** A layer that has been checked against its digest. */
    record Blob(String digest, SeekableByteChannel content) {}

    private final List<Blob> layers;
    private final Path staging;
    private final ImageSizeLimits limits;
    private final ImageFileTree tree;
    private final Map<Content, Path> onDisk = new HashMap<>();
    private final List<Path> exported = new ArrayList<>();
    private long unpackedBytes;
    private long stagedBytes;
    private long exportedBytes;

    /**
     * Reads the layers, lowest first.
     *
     * @param staging an empty directory
     */
    ImageExtractor(List<Blob> layers, List<String> expectedDirectories, Path staging, ImageSizeLimits limits)
            throws IOException {
        this.layers = layers;
        this.staging = staging;
        this.limits = limits;
        this.tree = new ImageFileTree(limits.files());
        List<List<String>> expected =
                expectedDirectories.stream().map(ImageFileTree::path).toList();
        for (int number = 0; number < layers.size(); number++) {
            index(number, expected);
        }
    }

    boolean hasDirectory(String directory) {
        return tree.isFolder(ImageFileTree.path(directory));
    }

    /**
     * Writes the content of an image directory to {@code target} as regular files. Does nothing if it does not exist.
     */
    void export(String directory, Path target) throws IOException {
        if (!hasDirectory(directory)) {
            return;
        }
        Map<List<String>, Content> files = tree.files(ImageFileTree.path(directory));
        exportedBytes += files.values().stream().mapToLong(Content::size).sum();
        if (exportedBytes > limits.extractedBytes()) {
            throw ImageSizeLimits.exceeded("its directory " + directory + " contains", limits.extractedBytes());
        }
        stageMissing(files.values());
        Files.createDirectories(target);
        for (Map.Entry<List<String>, Content> file : files.entrySet()) {
            InterruptChecks.check();
            place(file.getValue(), resolve(target, file.getKey()));
        }
    }

    /** Whether all exported files still exist. The cache may be wiped at any time. */
    boolean isIntact() {
        return Files.isDirectory(staging) && exported.stream().allMatch(Files::exists);
    }

    private void index(int number, List<List<String>> expected) throws IOException {
        tree.beginLayer(number);
        try (LayerReader layer = open(number)) {
            int index = 0;
            for (TarArchiveEntry entry = layer.next(); entry != null; entry = layer.next(), index++) {
                long size = Math.max(entry.getSize(), entry.getRealSize());
                unpackedBytes += Math.min(size, limits.unpackedBytes()) + ENTRY_OVERHEAD;
                if (unpackedBytes > limits.unpackedBytes()) {
                    throw ImageSizeLimits.exceeded("its layers unpack to", limits.unpackedBytes());
                }
                List<String> path = ImageFileTree.path(entry.getName());
                var content = new Content(number, index, size);
                boolean wanted = record(entry, path, content)
                        && expected.stream().anyMatch(directory -> isWithin(path, directory));
                // Files hidden by a higher layer must not fill the disk or count toward the limit.
                if (wanted && stagedBytes + size <= limits.extractedBytes()) {
                    stage(layer, content);
                }
            }
        }
    }

    /** Returns whether the entry is a regular file. */
    private boolean record(TarArchiveEntry entry, List<String> path, Content content) {
        if (entry.isSymbolicLink()) {
            tree.addSymbolicLink(path, entry.getLinkName());
        } else if (entry.isLink()) {
            tree.addHardLink(path, entry.getLinkName());
        } else if (entry.isDirectory() || entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            // A device or pipe hides the file below it and has no content, just like an empty directory.
            tree.addDirectory(path);
        } else {
            tree.addFile(path, content);
            return true;
        }
        return false;
    }

    private void stageMissing(Collection<Content> needed) throws IOException {
        Map<Integer, TreeMap<Integer, Content>> missing = new TreeMap<>();
        needed.stream()
                .filter(content -> !onDisk.containsKey(content))
                .forEach(content -> missing.computeIfAbsent(content.layer(), unused -> new TreeMap<>())
                        .put(content.index(), content));
        for (Map.Entry<Integer, TreeMap<Integer, Content>> inLayer : missing.entrySet()) {
            try (LayerReader layer = open(inLayer.getKey())) {
                for (int index = 0; index <= inLayer.getValue().lastKey() && layer.next() != null; index++) {
                    Content content = inLayer.getValue().get(index);
                    if (content != null) {
                        stage(layer, content);
                    }
                }
            }
        }
    }

    private void stage(LayerReader layer, Content content) throws IOException {
        Path file = staging.resolve(content.layer() + "-" + content.index());
        try (OutputStream out = Files.newOutputStream(file)) {
            layer.copyTo(out);
        }
        stagedBytes += content.size();
        onDisk.put(content, file);
    }

    private void place(Content content, Path file) throws IOException {
        Path source = requireNonNull(onDisk.get(content));
        Files.createDirectories(requireNonNull(file.getParent()));
        if (source.startsWith(staging)) {
            onDisk.put(content, Files.move(source, file, StandardCopyOption.REPLACE_EXISTING));
        } else {
            Files.copy(source, file, StandardCopyOption.REPLACE_EXISTING);
        }
        exported.add(file);
    }

    private static Path resolve(Path directory, List<String> path) {
        String name = String.join("/", path);
        try {
            Path file = directory.resolve(name).normalize();
            // A separator other than the slash, as on Windows, could still escape the directory.
            if (file.startsWith(directory.normalize())) {
                return file;
            }
            throw new InvalidPathException(name, "it points outside its directory");
        } catch (InvalidPathException e) {
            throw new RegistryException(
                    "the file name \"" + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(name), 200)
                            + "\" cannot be used on this machine; rename it, or run jolm with a UTF-8 locale",
                    e);
        }
    }

    private static boolean isWithin(List<String> path, List<String> directory) {
        return path.size() > directory.size()
                && path.subList(0, directory.size()).equals(directory);
    }

    private LayerReader open(int number) throws IOException {
        return new LayerReader(layers.get(number).digest, layers.get(number).content);
    }
}
