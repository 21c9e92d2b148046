package dev.jolm.catalog.channels;

import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.Channel;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.fbc.BundleRules;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bundles of one package, each with a unique name and version. */
final class Releases {
    private final Map<String, Release> oldestFirst = new LinkedHashMap<>();
    private final Remarks warnings;

    /** Reports and omits bundles that would make the whole package invalid. */
    Releases(List<Release> found, Remarks warnings) {
        this.warnings = warnings;
        Map<List<String>, Release> byVersion = new HashMap<>();
        Comparator<Release> rightfulFirst = Comparator.comparing(release -> !isInVersionDirectory(release));
        Map<String, Release> byName = new HashMap<>();
        for (Release release : found.stream().sorted(rightfulFirst).toList()) {
            List<String> version =
                    List.of(release.version().toString(), release.bundle().release());
            Optional<String> problem = BundleRules.problem(release.bundle())
                    .or(() -> conflict("name " + release.name(), byName.get(release.name())))
                    .or(() -> conflict("version " + release.version(), byVersion.get(version)));
            if (problem.isPresent()) {
                warnings.about(Problem.Topic.IDENTITY).error(release.location(), new InputException(problem.get()));
            } else {
                byName.put(release.name(), release);
                byVersion.put(version, release);
            }
        }
        byName.values().stream().sorted(Release.ORDER).forEach(release -> oldestFirst.put(release.name(), release));
    }

    /** A conflict usually comes from copying a release's directory without updating its CSV. */
    private static boolean isInVersionDirectory(Release release) {
        return release.location().file().contains("/" + release.version() + "/");
    }

    private static Optional<String> conflict(String what, @Nullable Release other) {
        return Optional.ofNullable(other)
                .map(found ->
                        "the " + what + " is also used by " + found.location().file() + "; make it unique");
    }

    List<Release> oldestFirst() {
        return List.copyOf(oldestFirst.values());
    }

    Optional<Release> named(String name) {
        return Optional.ofNullable(oldestFirst.get(name));
    }

    /** Builds the package from these channels. Bundles in no channel are omitted and reported with {@code remedy}. */
    List<Part> parts(Location location, List<Channel> channels, String defaultChannel, String remedy) {
        Set<String> listed = channels.stream()
                .flatMap(channel -> channel.entries().stream())
                .map(Channel.Entry::name)
                .collect(toSet());
        List<Release> unlisted = oldestFirst.values().stream()
                .filter(release -> !listed.contains(release.name()))
                .toList();
        if (!unlisted.isEmpty()) {
            warnings.about(Problem.Topic.UNREACHABLE)
                    .warn(
                            unlisted.get(0).location(),
                            "omitted because they are not reachable in any channel: "
                                    + Text.list(
                                            unlisted.stream().map(Release::name).toList(), 5) + "; " + remedy);
        }
        Release shown = channels.stream()
                .filter(channel -> channel.name().equals(defaultChannel))
                .findFirst()
                .flatMap(channel -> named(channel.head().name()))
                .orElseThrow();
        List<Part> parts = new ArrayList<>();
        parts.add(new Part.OfPackage(location, warnings.packageName(), defaultChannel, shown.display()));
        channels.forEach(channel -> parts.add(new Part.OfChannel(location, warnings.packageName(), channel)));
        oldestFirst.values().stream()
                .filter(release -> listed.contains(release.name()))
                .forEach(release -> parts.add(new Part.OfBundle(release.location(), release.bundle())));
        return parts;
    }
}
