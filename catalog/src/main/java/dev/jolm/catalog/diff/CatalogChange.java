package dev.jolm.catalog.diff;

import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;
import java.util.stream.Stream;

/**
 * One difference between two catalogs.
 *
 * @param channel empty unless it is about a channel, or something in one
 * @param release empty unless it is about one release
 */
public record CatalogChange(
        Action action, Kind kind, String packageName, String channel, String release, List<String> details) {
    public enum Action {
        ADDED,
        REMOVED,
        CHANGED
    }

    public enum Kind {
        PACKAGE,
        CHANNEL,
        RELEASE,
        /** A release's place in a channel. */
        ENTRY,
        /** The last way to upgrade from a release within a channel. */
        UPGRADE,
        DEPRECATION,
        /** An object of a schema that OLM does not define. */
        OBJECT
    }

    /** Whether clusters lose something that the old catalog offered. */
    public boolean drops() {
        return action == Action.REMOVED && kind != Kind.OBJECT;
    }

    /** Whether it drops something, or gives a published name to different content. */
    public boolean isDestructive() {
        return drops() || (action == Action.CHANGED && kind == Kind.RELEASE);
    }

    /** A line such as {@code - release a.v1}, and an indented line for each detail. */
    public List<String> lines() {
        String sign = switch (action) {
            case ADDED -> "+ ";
            case REMOVED -> "- ";
            case CHANGED -> "~ ";
        };
        return Stream.concat(
                        Stream.of(sign + UntrustedTextFormatter.oneLine(subject())),
                        details.stream().map(detail -> "    " + UntrustedTextFormatter.oneLine(detail)))
                .toList();
    }

    private String subject() {
        String channelName = "channel " + packageName + "/" + channel;
        String whole =
                !release.isEmpty() ? "release " + release : channel.isEmpty() ? "package " + packageName : channelName;
        return switch (kind) {
            case PACKAGE, CHANNEL, RELEASE -> whole;
            case ENTRY -> release + " in " + channelName;
            case UPGRADE -> "the upgrade from " + release + " in " + channelName;
            case DEPRECATION -> "deprecation of " + whole;
            case OBJECT -> packageName.isEmpty() ? "object" : "object of " + whole;
        };
    }
}
