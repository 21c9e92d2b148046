package dev.jolm.catalog.fbc;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Channel;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rules for the upgrade graph of one channel. */
final class ChannelValidator {
    private ChannelValidator() {}

    /**
     * Returns the problem if some entries have no upgrade path to the head. The others are still usable.
     *
     * @throws InputException unless the entries are unique and have a single head, with no cycle below it
     */
    static Optional<MessageWithRemedy> check(Channel channel) {
        if (channel.entries().isEmpty()) {
            throw new InputException("channel " + channel.name() + " has no entries", "add one or remove the channel");
        }
        Set<String> names = new HashSet<>();
        for (Channel.Entry entry : channel.entries()) {
            if (!names.add(entry.name())) {
                throw new InputException(
                        "channel " + channel.name() + " lists " + entry.name() + " twice", "merge the two entries");
            }
        }
        channel.chain();
        List<String> stranded = stranded(channel, channel.head());
        if (stranded.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new MessageWithRemedy(
                "in channel " + channel.name() + ", there is no upgrade path from "
                        + UntrustedTextFormatter.list(stranded, 5) + " to the head "
                        + channel.head().name(),
                "name each in the replaces or skips of an entry that is not itself skipped"));
    }

    /** The entries that are neither skipped nor reached from {@code head} along {@code replaces} before a skipped one. */
    private static List<String> stranded(Channel channel, Channel.Entry head) {
        Set<String> skipped = channel.skipped();
        Map<String, Channel.Entry> left = new LinkedHashMap<>();
        channel.entries().stream()
                .filter(entry -> !skipped.contains(entry.name()))
                .forEach(entry -> left.put(entry.name(), entry));
        Channel.Entry entry = left.remove(head.name());
        while (entry != null) {
            entry = left.remove(entry.replaces());
        }
        return List.copyOf(left.keySet());
    }
}
