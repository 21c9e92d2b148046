package dev.jolm.catalog.channels;

import dev.jolm.catalog.Channel;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.model.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a package from registry+v1 bundles, each of which names its channels. */
public final class BundlePackage {
    private static final String FALLBACK_CHANNEL = "stable";

    private final Location location;
    private final Releases releases;
    private final ChannelMode mode;
    private final Remarks warnings;

    private BundlePackage(Location location, Releases releases, ChannelMode mode, Remarks warnings) {
        this.location = location;
        this.releases = releases;
        this.warnings = warnings;
        boolean declaresEdges = releases.oldestFirst().stream()
                .anyMatch(release -> !release.entry().replaces().isEmpty()
                        || !release.entry().skips().isEmpty());
        this.mode = mode != ChannelMode.AUTO ? mode : declaresEdges ? ChannelMode.REPLACES : ChannelMode.SEMVER;
    }

    /** The parts of the package; none if no bundle is usable. */
    public static List<Part> parts(Location location, List<Release> found, ChannelMode mode, Remarks warnings) {
        var releases = new Releases(found, warnings);
        return releases.oldestFirst().isEmpty()
                ? List.of()
                : new BundlePackage(location, releases, mode, warnings).parts();
    }

    private List<Part> parts() {
        NavigableMap<String, List<Release>> members = members();
        List<Channel> channels = members.entrySet().stream()
                .map(listed -> channel(listed.getKey(), listed.getValue()))
                .toList();
        String remedy = mode == ChannelMode.REPLACES
                ? "name each in the spec.replaces or spec.skips of a newer CSV, or use the channel mode semver"
                : "set their annotation channels.v1";
        return releases.parts(location, channels, defaultChannel(members), remedy);
    }

    private NavigableMap<String, List<Release>> members() {
        NavigableMap<String, List<Release>> members = new TreeMap<>();
        for (Release release : releases.oldestFirst()) {
            List<String> channels =
                    release.channels().isEmpty() && !release.defaultChannel().isEmpty()
                            ? List.of(release.defaultChannel())
                            : release.channels();
            channels.forEach(name ->
                    members.computeIfAbsent(name, unused -> new ArrayList<>()).add(release));
        }
        if (members.isEmpty()) {
            warnings.about(Problem.Topic.CHANNELS)
                    .warn(
                            location,
                            "no bundle names a channel, so all are in " + FALLBACK_CHANNEL
                                    + "; set the annotation channels.v1");
            members.put(FALLBACK_CHANNEL, releases.oldestFirst());
        }
        return members;
    }

    private Channel channel(String name, List<Release> members) {
        if (mode == ChannelMode.REPLACES) {
            return new DeclaredChannel(releases, members, warnings).build(name, members.get(members.size() - 1));
        }
        warnOfEqualVersions(members);
        List<List<Release>> steps =
                mode == ChannelMode.SEMVER ? members.stream().map(List::of).toList() : byMinor(members);
        List<Channel.Entry> entries = new ArrayList<>();
        String previous = "";
        for (List<Release> step : steps) {
            List<String> names = step.stream().map(Release::name).toList();
            for (int i = 0; i < step.size(); i++) {
                entries.add(new Channel.Entry(
                        names.get(i),
                        i == step.size() - 1 ? previous : "",
                        names.subList(0, i),
                        step.get(i).entry().skipRange()));
            }
            previous = names.get(names.size() - 1);
        }
        return new Channel(name, List.copyOf(entries), "");
    }

    /** Splits releases, oldest first, into those of each minor version. */
    static List<List<Release>> byMinor(List<Release> oldestFirst) {
        return List.copyOf(oldestFirst.stream()
                .collect(Collectors.groupingBy(
                        release -> List.of(
                                release.version().major(), release.version().minor()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    private void warnOfEqualVersions(List<Release> members) {
        for (int i = 1; i < members.size(); i++) {
            Release lower = members.get(i - 1);
            Release higher = members.get(i);
            if (lower.version().compareTo(higher.version()) == 0
                    && !lower.version().equals(higher.version())) {
                warnings.warn(
                        higher.location(),
                        "versions " + lower.version() + " and " + higher.version()
                                + " differ only in build metadata and are ordered as shown; give each its own version");
            }
        }
    }

    private String defaultChannel(NavigableMap<String, List<Release>> members) {
        List<Release> newestFirst =
                releases.oldestFirst().stream().sorted(Release.ORDER.reversed()).toList();
        List<Release> naming = newestFirst.stream()
                .filter(release -> !release.defaultChannel().isEmpty())
                .toList();
        if (naming.isEmpty() && members.size() == 1) {
            return members.firstKey();
        }
        List<Release> fallbackOrder = mode == ChannelMode.REPLACES ? newestFirst : releases.oldestFirst();
        String chosen = Stream.concat(
                        naming.stream().map(Release::defaultChannel),
                        fallbackOrder.stream()
                                .flatMap(release -> release.channels().stream().sorted()))
                .filter(members::containsKey)
                .findFirst()
                .orElseThrow();
        if (naming.isEmpty() || !naming.get(0).defaultChannel().equals(chosen)) {
            String problem = naming.isEmpty()
                    ? "no bundle names a default channel"
                    : "no bundle is in the default channel " + naming.get(0).defaultChannel();
            warnings.about(Problem.Topic.CHANNELS)
                    .warn(
                            location,
                            problem + ", so " + chosen
                                    + " is the default; set the annotation channel.default.v1 of the newest bundle");
        }
        return chosen;
    }
}
