package dev.jolm.catalog.channels;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.fbc.BundleIdentityValidator;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bundles of one package, each with a unique name. */
public final class PackageBundles {
    private final Map<String, BundleWithChannels> oldestFirst = new LinkedHashMap<>();
    private final PackageProblemReporter warnings;

    /** Reports and omits bundles that would make the whole package invalid. */
    public PackageBundles(List<BundleWithChannels> found, PackageProblemReporter warnings) {
        this(found, false, warnings);
    }

    /** @param versionsMayRepeat whether to keep bundles of one version, which can be served but not published */
    PackageBundles(List<BundleWithChannels> found, boolean versionsMayRepeat, PackageProblemReporter warnings) {
        this.warnings = warnings;
        Map<List<String>, BundleWithChannels> byVersion = new HashMap<>();
        Comparator<BundleWithChannels> rightfulFirst =
                Comparator.comparing(bundleEntry -> !isInVersionDirectory(bundleEntry));
        Map<String, BundleWithChannels> byName = new LinkedHashMap<>();
        for (BundleWithChannels bundleEntry :
                found.stream().sorted(rightfulFirst).toList()) {
            List<String> version = List.of(
                    bundleEntry.version().toString(), bundleEntry.bundle().release());
            Optional<MessageWithRemedy> problem = BundleIdentityValidator.problem(bundleEntry.bundle())
                    .or(() -> conflict("name " + bundleEntry.name(), byName.get(bundleEntry.name())))
                    .or(() -> conflict(
                            "version " + bundleEntry.version(), versionsMayRepeat ? null : byVersion.get(version)));
            if (problem.isPresent()) {
                warnings.about(CatalogProblem.Topic.IDENTITY)
                        .error(bundleEntry.location(), new InputException(problem.get()));
            } else {
                byName.put(bundleEntry.name(), bundleEntry);
                byVersion.put(version, bundleEntry);
            }
        }
        byName.values().stream()
                .sorted(BundleWithChannels.ORDER)
                .forEach(bundleEntry -> oldestFirst.put(bundleEntry.name(), bundleEntry));
    }

    /** A conflict usually comes from copying a release's directory without updating its CSV. */
    private static boolean isInVersionDirectory(BundleWithChannels bundleEntry) {
        return bundleEntry.location().file().contains("/" + bundleEntry.version() + "/");
    }

    private static Optional<MessageWithRemedy> conflict(String what, @Nullable BundleWithChannels other) {
        return Optional.ofNullable(other)
                .map(found -> new MessageWithRemedy(
                        "the " + what + " is also used by " + found.location().file(), "make it unique"));
    }

    public List<BundleWithChannels> oldestFirst() {
        return List.copyOf(oldestFirst.values());
    }

    Optional<BundleWithChannels> named(String name) {
        return Optional.ofNullable(oldestFirst.get(name));
    }

    /** Builds the package from these channels. Bundles in no channel are omitted and reported with {@code remedy}. */
    List<CatalogFragment> parts(SourceLocation location, List<Channel> channels, String defaultChannel, String remedy) {
        Set<String> listed = channels.stream()
                .flatMap(channel -> channel.entries().stream())
                .map(Channel.Entry::name)
                .collect(toSet());
        List<BundleWithChannels> unlisted = oldestFirst.values().stream()
                .filter(bundleEntry -> !listed.contains(bundleEntry.name()))
                .toList();
        if (!unlisted.isEmpty()) {
            warnings.about(CatalogProblem.Topic.UNREACHABLE)
                    .warn(
                            unlisted.get(0).location(),
                            "omitted because they are not reachable in any channel: "
                                    + UntrustedTextFormatter.list(
                                            unlisted.stream()
                                                    .map(BundleWithChannels::name)
                                                    .toList(),
                                            5),
                            remedy);
        }
        BundleWithChannels shown = channels.stream()
                .filter(channel -> channel.name().equals(defaultChannel))
                .findFirst()
                .flatMap(channel -> named(channel.head().name()))
                .orElseThrow();
        List<CatalogFragment> catalogFragments = new ArrayList<>();
        catalogFragments.add(
                new CatalogFragment.OfPackage(location, warnings.packageName(), defaultChannel, shown.display()));
        channels.forEach(channel ->
                catalogFragments.add(new CatalogFragment.OfChannel(location, warnings.packageName(), channel)));
        oldestFirst.values().stream()
                .filter(bundleEntry -> listed.contains(bundleEntry.name()))
                .forEach(bundleEntry -> catalogFragments.add(
                        new CatalogFragment.OfBundle(bundleEntry.location(), bundleEntry.bundle())));
        return catalogFragments;
    }
}
