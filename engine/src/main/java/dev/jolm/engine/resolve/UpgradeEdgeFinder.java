package dev.jolm.engine.resolve;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.VersionRange;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.catalog.Channel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the channel entries that a release can upgrade to. Each {@code skipRange} is parsed once. */
final class UpgradeEdgeFinder {
    static final String OVERRIDE = " To upgrade without an edge, at your own risk, set " + AddedUpgradeEdge.ANNOTATION
            + " or run 'jolm upgrade --to VERSION --add-edge'.";

    private final Map<String, Optional<VersionRange>> ranges = new HashMap<>();

    /** @param version null if the release has none */
    boolean hasEdge(String name, @Nullable Version version, Channel.Entry to) {
        return to.replaces().equals(name)
                || to.skips().contains(name)
                || (version != null
                        && ranges.computeIfAbsent(to.skipRange(), UpgradeEdgeFinder::range)
                                .filter(range -> range.contains(version))
                                .isPresent());
    }

    /**
     * The nodes that a release can upgrade to, in order. An abandoned node is replaced by its own successors.
     *
     * @param nodes newest first
     */
    List<ChannelNode> from(String name, @Nullable Version version, List<ChannelNode> nodes, Set<String> abandoned) {
        List<ChannelNode> passed = new ArrayList<>();
        Deque<ChannelNode> next = new ArrayDeque<>();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            ChannelNode node = nodes.get(i);
            if (hasEdge(name, version, node.entry())
                    || passed.stream().anyMatch(over -> hasEdge(over.name(), over.version(), node.entry()))) {
                if (abandoned.contains(node.name())) {
                    passed.add(node);
                } else {
                    next.push(node);
                }
            }
        }
        return List.copyOf(next);
    }

    /**
     * Best first. Only entries ahead of the release count; otherwise a wide {@code skipRange} would cause an endless
     * loop.
     */
    List<ChannelNode> successors(InstalledRelease installed, Channel channel, AvailableReleases available) {
        List<Channel.Entry> ahead = channel.chain().stream()
                .takeWhile(entry -> !entry.name().equals(installed.name()))
                .toList();
        List<Channel.Entry> passable = new ArrayList<>(ahead);
        // The release that fixes an abandoned one often skips it, which removes it from the replaces chain.
        channel.entries().stream()
                .filter(entry -> available.abandoned().contains(entry.name()) && !ahead.contains(entry))
                .forEach(passable::add);
        List<ChannelNode> nodes = ChannelNode.in(available.found(), passable);
        return from(installed.name(), installed.ownVersion(), nodes, available.abandoned());
    }

    /** For a release that has no successors; empty if it is the head. */
    Optional<UpgradeHeldBackNote> whyHeadIsUnreachable(InstalledRelease installed, Channel channel) {
        Channel.Entry head = channel.head();
        if (head.name().equals(installed.name())) {
            return Optional.empty();
        }
        String why = channel.entries().stream()
                .filter(entry -> !entry.name().equals(installed.name())
                        && hasEdge(installed.name(), installed.ownVersion(), entry))
                .findFirst()
                .map(next -> whyNotTaken(next, channel))
                .orElseGet(() -> "no entry replaces or skips it, or has its version in a skipRange");
        return Optional.of(UpgradeHeldBackNote.of(
                UpgradeHeldBackNote.Reason.HeadUnreachable,
                head.name() + ", the head of channel " + channel.name() + ", cannot be reached from " + installed.name()
                        + ": "
                        + why + "." + ignoredRange(head)
                        + " Choose another channel, or ask the catalog's author to add an upgrade edge from "
                        + installed.name() + "." + OVERRIDE));
    }

    private static String whyNotTaken(Channel.Entry next, Channel channel) {
        return channel.entries().stream()
                .filter(entry -> entry.skips().contains(next.name()))
                .findFirst()
                .map(skipper -> next.name() + " could replace it, but is skipped by " + skipper.name())
                .orElse(next.name() + " could replace it, but is not on the upgrade path to the head");
    }

    private static String ignoredRange(Channel.Entry head) {
        try {
            if (!head.skipRange().isEmpty()) {
                VersionRange.parse(head.skipRange());
            }
            return "";
        } catch (InputException e) {
            return " The head's skipRange is ignored because " + e.getMessage() + ".";
        }
    }

    private static Optional<VersionRange> range(String text) {
        try {
            return text.isEmpty() ? Optional.empty() : Optional.of(VersionRange.parse(text));
        } catch (InputException unparsable) {
            return Optional.empty();
        }
    }
}
