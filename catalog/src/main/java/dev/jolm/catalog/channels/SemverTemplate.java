package dev.jolm.catalog.channels;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** An {@code olm.semver} template: channels generated from the versions in three tiers of bundle images. */
public final class SemverTemplate {
    public static final String SCHEMA = "olm.semver";

    private static final List<String> TIERS_BY_STABILITY = List.of("candidate", "fast", "stable");
    private static final String MINOR_FLAG = "generateMinorChannels";
    private static final String MAJOR_FLAG = "generateMajorChannels";
    private static final String PREFERENCE = "defaultChannelTypePreference";

    private final DocumentField template;
    private final boolean majorChannels;
    private final boolean minorChannels;
    private final boolean prefersMajor;

    /**
     * Reads the settings of a template.
     *
     * @throws InputException if the template is malformed
     */
    public SemverTemplate(DocumentField template) {
        template.allowOnly(
                Stream.concat(Stream.of("schema", MINOR_FLAG, MAJOR_FLAG, PREFERENCE), TIERS_BY_STABILITY.stream())
                        .toList());
        this.template = template;
        this.majorChannels = template.get(MAJOR_FLAG).flag();
        this.minorChannels = template.get(MINOR_FLAG).flag() || !majorChannels;
        String preference = template.get(PREFERENCE).text();
        this.prefersMajor = preference.isEmpty() ? !minorChannels : preference.equals("major");
        if (!List.of("", "minor", "major").contains(preference) || !(prefersMajor ? majorChannels : minorChannels)) {
            throw template.get(PREFERENCE).error("must be minor or major, and that type of channel must be generated");
        }
    }

    /** The fields that name images, in all tiers. */
    public List<DocumentField> images() {
        List<DocumentField> images = TIERS_BY_STABILITY.stream()
                .flatMap(tier -> images(tier).stream())
                .toList();
        if (images.isEmpty()) {
            throw template.error("lists no bundle", "add an image under stable, fast or candidate");
        }
        return images;
    }

    private List<DocumentField> images(String tier) {
        template.get(tier).allowOnly(List.of("bundles"));
        List<DocumentField> bundles = template.get(tier).get("bundles").items();
        bundles.forEach(bundle -> bundle.allowOnly(List.of("image")));
        return bundles.stream().map(bundle -> bundle.get("image")).toList();
    }

    /**
     * The package, with its generated channels.
     *
     * @param rendered the release of each of {@link #images()}
     */
    public List<CatalogFragment> parts(Function<String, BundleWithChannels> rendered) {
        List<BundleWithChannels> all = images().stream()
                .map(DocumentField::text)
                .distinct()
                .map(rendered)
                .toList();
        List<String> packages = all.stream()
                .map(bundleEntry -> bundleEntry.bundle().packageName())
                .distinct()
                .sorted()
                .toList();
        if (packages.size() > 1) {
            throw template.error(
                    "has bundles of several packages (" + UntrustedTextFormatter.list(packages, 5) + ")",
                    "write a template for each");
        }
        var packageBundles = new PackageBundles(all, new PackageProblemReporter(packages.get(0), problem -> {
            throw new InputException(problem.location(), problem.message());
        }));
        List<Channel> channels = new ArrayList<>();
        String defaultChannel = "";
        for (String tier : TIERS_BY_STABILITY) {
            List<BundleWithChannels> members = members(tier, rendered);
            if (!members.isEmpty()) {
                channels.addAll(channels(tier, members));
                defaultChannel = channelName(tier, members.get(members.size() - 1), prefersMajor);
            }
        }
        return packageBundles.parts(template.location(), channels, defaultChannel, "list them in a tier");
    }

    private List<BundleWithChannels> members(String tier, Function<String, BundleWithChannels> rendered) {
        SortedMap<BundleWithChannels, DocumentField> members =
                new TreeMap<>(Comparator.comparing(BundleWithChannels::version)
                        .thenComparing(bundleEntry -> bundleEntry.bundle().release()));
        for (DocumentField image : images(tier)) {
            DocumentField duplicate = members.put(rendered.apply(image.text()), image);
            if (duplicate != null) {
                throw image.error(
                        "has the same version, ignoring build metadata, as " + duplicate.text(),
                        "list each version once in a tier");
            }
        }
        return members.keySet().stream().sorted(BundleWithChannels.ORDER).toList();
    }

    private List<Channel> channels(String tier, List<BundleWithChannels> members) {
        SortedMap<String, List<Channel.Entry>> entries = new TreeMap<>();
        String previous = "";
        List<BundleWithChannels> lowerInMajor = new ArrayList<>();
        for (List<BundleWithChannels> minor : PackageFromBundlesBuilder.byMinor(members)) {
            BundleWithChannels top = minor.get(minor.size() - 1);
            if (lowerInMajor.removeIf(
                    lower -> lower.version().major() != top.version().major())) {
                previous = "";
            }
            for (BundleWithChannels bundleEntry : minor) {
                Channel.Entry entry = bundleEntry.equals(top)
                        ? entry(top, previous, lowerInMajor)
                        : new Channel.Entry(bundleEntry.name(), "", List.of(), "");
                channelNames(tier, bundleEntry)
                        .forEach(name -> entries.computeIfAbsent(name, unused -> new ArrayList<>())
                                .add(entry));
                lowerInMajor.add(bundleEntry);
            }
            previous = top.name();
        }
        return entries.entrySet().stream()
                .map(channel -> new Channel(channel.getKey(), channel.getValue(), ""))
                .toList();
    }

    private static Channel.Entry entry(BundleWithChannels top, String replaces, List<BundleWithChannels> lower) {
        List<String> skips = lower.stream()
                .map(BundleWithChannels::name)
                .filter(name -> !name.equals(replaces))
                .sorted()
                .toList();
        return new Channel.Entry(top.name(), replaces, skips, "");
    }

    private Stream<String> channelNames(String tier, BundleWithChannels bundleEntry) {
        return Stream.of(true, false)
                .filter(major -> major ? majorChannels : minorChannels)
                .map(major -> channelName(tier, bundleEntry, major));
    }

    private static String channelName(String tier, BundleWithChannels bundleEntry, boolean major) {
        return tier + "-v" + bundleEntry.version().major()
                + (major ? "" : "." + bundleEntry.version().minor());
    }
}
