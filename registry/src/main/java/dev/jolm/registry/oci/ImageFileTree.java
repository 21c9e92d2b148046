package dev.jolm.registry.oci;

import com.google.common.base.Splitter;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.registry.RegistryException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An image's file system, in memory. Links are resolved here and never created on disk, so none can escape the image.
 */
final class ImageFileTree {
    private static final String WHITEOUT = ".wh.";
    private static final String OPAQUE = ".wh..wh..opq";
    private static final int MAX_LINKS = 40;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_NAME_CHARS = 255;
    private static final int MAX_LINK_CHARS = 1024;
    private static final int CHARS_PER_NODE = 128;
    // Estimates, without the names. An exported file is in several lists and maps, with its whole path.
    private static final int BYTES_PER_NODE = 250;
    private static final int BYTES_PER_EXPORT = 400;
    private static final int COPIES_OF_PATH = 4;
    private static final Splitter SEGMENTS = Splitter.on('/').omitEmptyStrings();

    /** A regular file: the entry at {@code index} of one layer. */
    record Content(int layer, int index, long size) {}

    /** A directory, unless it has content or a link target. */
    private static final class Node {
        final SortedMap<String, Node> children = new TreeMap<>();
        final @Nullable Content content;
        final @Nullable String target;
        int layer;

        Node(int layer, @Nullable Content content, @Nullable String target) {
            this.layer = layer;
            this.content = content;
            this.target = target;
        }

        boolean isDirectory() {
            return content == null && target == null;
        }
    }

    private final Node root = new Node(0, null, null);
    private final int maxNodes;
    private int nodes;
    private int visits;
    private long steps;
    private int layer;

    ImageFileTree(int maxNodes) {
        this.maxNodes = maxNodes;
    }

    /** The segments of an entry's name, which may start with {@code /} or {@code ./}. */
    static List<String> path(String name) {
        List<String> path = SEGMENTS.splitToStream(name)
                .filter(segment -> !segment.equals("."))
                .toList();
        if (path.contains("..")) {
            throw malformed(name, "points outside the image");
        }
        if (path.size() > MAX_DEPTH || path.stream().anyMatch(segment -> segment.length() > MAX_NAME_CHARS)) {
            throw malformed(name, "is too long");
        }
        return path;
    }

    /** Later entries override those of all earlier layers. */
    void beginLayer(int number) {
        layer = number;
    }

    void addDirectory(List<String> path) {
        add(path, new Node(layer, null, null));
    }

    void addFile(List<String> path, Content content) {
        add(path, new Node(layer, content, null));
    }

    void addSymbolicLink(List<String> path, String target) {
        if (target.length() > MAX_LINK_CHARS) {
            throw malformed(String.join("/", path), "is a link whose target is too long");
        }
        count(target.length() / CHARS_PER_NODE);
        add(path, new Node(layer, null, target));
    }

    void addHardLink(List<String> path, String target) {
        Node original = walk(path(target), /* create= */ false)
                .filter(node -> node.content != null)
                .orElse(null);
        // A hard link to a missing file is treated as a dangling symlink: harmless unless it is needed.
        add(
                path,
                original == null
                        ? new Node(layer, null, "/" + UntrustedTextFormatter.shorten(target, MAX_NAME_CHARS))
                        : new Node(layer, original.content, null));
    }

    boolean isFolder(List<String> path) {
        return walk(path, /* create= */ false).filter(Node::isDirectory).isPresent();
    }

    /** The files under a directory, by relative path; empty if it does not exist. */
    Map<List<String>, Content> files(List<String> directory) {
        Map<List<String>, Content> found = new LinkedHashMap<>();
        walk(directory, /* create= */ false).ifPresent(node -> collect(node, directory, directory.size(), found));
        return found;
    }

    private void collect(Node directory, List<String> path, int skipped, Map<List<String>, Content> found) {
        directory.children.forEach((name, child) -> {
            List<String> childPath =
                    Stream.concat(path.stream(), Stream.of(name)).toList();
            if (childPath.size() > MAX_DEPTH || ++visits > maxNodes) {
                throw malformed(String.join("/", childPath), "is part of a symlink loop");
            }
            Node node = child.target == null
                    ? child
                    : walk(childPath, /* create= */ false)
                            .orElseThrow(() -> malformed(
                                    String.join("/", childPath), "is a link to something that is not in the image"));
            if (node.content == null) {
                collect(node, childPath, skipped, found);
            } else {
                MemoryAccount.borrow(BYTES_PER_EXPORT
                        + COPIES_OF_PATH
                                * childPath.stream()
                                        .mapToLong(segment -> segment.length() + 1L)
                                        .sum());
                found.put(childPath.subList(skipped, childPath.size()), node.content);
            }
        });
    }

    private void add(List<String> path, Node node) {
        count(1);
        if (path.isEmpty()) {
            return;
        }
        String name = path.get(path.size() - 1);
        Node parent = walk(path.subList(0, path.size() - 1), /* create= */ true).orElseThrow();
        Node existing = parent.children.get(name);
        if (name.equals(OPAQUE)) {
            parent.children.values().removeIf(this::hideLowerLayers);
        } else if (name.startsWith(WHITEOUT)) {
            parent.children.computeIfPresent(
                    name.substring(WHITEOUT.length()), (unused, hidden) -> hideLowerLayers(hidden) ? null : hidden);
        } else if (existing != null && existing.isDirectory() && node.isDirectory()) {
            existing.layer = layer;
        } else {
            put(parent, name, node);
        }
    }

    /** A whiteout does not hide what its own layer added. Returns whether the node itself is hidden. */
    private boolean hideLowerLayers(Node node) {
        if (node.layer < layer) {
            return true;
        }
        node.children.values().removeIf(this::hideLowerLayers);
        return false;
    }

    /** Follows a path and its links as a container would: {@code /} is the image's root, and has no parent. */
    private Optional<Node> walk(List<String> path, boolean create) {
        Deque<String> remaining = new ArrayDeque<>(path);
        Deque<Node> trail = new ArrayDeque<>();
        int links = 0;
        while (!remaining.isEmpty()) {
            String name = remaining.removeFirst();
            if (++steps > (long) maxNodes * MAX_DEPTH) {
                throw malformed(String.join("/", path), "is one of too many that lead through long chains of links");
            }
            if (name.equals("..")) {
                trail.pollLast();
                continue;
            }
            Node here = trail.isEmpty() ? root : trail.getLast();
            Node next = create ? enter(here, name) : here.children.get(name);
            if (next == null) {
                return Optional.empty();
            }
            if (next.target == null) {
                trail.addLast(next);
            } else {
                links++;
                follow(next.target, remaining, trail);
            }
            if (links > MAX_LINKS || trail.size() > MAX_DEPTH) {
                throw malformed(String.join("/", path), "is part of a symlink loop");
            }
        }
        return Optional.of(trail.isEmpty() ? root : trail.getLast());
    }

    private static void follow(String target, Deque<String> remaining, Deque<Node> trail) {
        if (target.startsWith("/")) {
            trail.clear();
        }
        List<String> segments = SEGMENTS.splitToStream(target)
                .filter(segment -> !segment.equals("."))
                .toList();
        for (int i = segments.size() - 1; i >= 0; i--) {
            remaining.addFirst(segments.get(i));
        }
    }

    /** Layers do not have to list the parent directories of their files. */
    private Node enter(Node directory, String name) {
        Node child = directory.children.get(name);
        if (child == null || child.content != null) {
            count(1);
            child = new Node(layer, null, null);
            put(directory, name, child);
        } else if (child.isDirectory()) {
            child.layer = layer;
        }
        return child;
    }

    private static void put(Node directory, String name, Node child) {
        MemoryAccount.borrow(
                BYTES_PER_NODE + 2L * (name.length() + (child.target == null ? 0 : child.target.length())));
        directory.children.put(name, child);
    }

    private void count(int more) {
        nodes += more;
        if (nodes > maxNodes) {
            throw new RegistryException(
                    "its layers contain more than the limit of " + maxNodes + " files; make the image smaller");
        }
    }

    private static RegistryException malformed(String name, String problem) {
        return new RegistryException(
                "a layer has the path \"" + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(name), 200)
                        + "\", which " + problem + "; rebuild the image without it");
    }
}
