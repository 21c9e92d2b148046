package dev.jolm.catalog.edit;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.channels.PackageBundles;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import dev.jolm.catalog.diff.BundleDiff;
import dev.jolm.catalog.fbc.CsvMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Adds releases to the channels that they name. No release of the package is dropped, and each keeps an upgrade. */
public final class ReleaseAdder {
    private final PackageEditor editor;
    private final UpgradeGraphMode mode;

    public ReleaseAdder(PackageEditor editor, UpgradeGraphMode mode) {
        this.editor = editor;
        this.mode = mode;
    }

    public void add(List<BundleWithChannels> releases) {
        new PackageBundles(releases, editor.problems())
                .oldestFirst().stream().filter(this::hasOwnVersion).forEach(this::add);
    }

    private boolean hasOwnVersion(BundleWithChannels release) {
        Optional<Bundle> other = editor.bundles.values().stream()
                .filter(bundle ->
                        !bundle.name().equals(release.name()) && Bundle.ORDER.compare(bundle, release.bundle()) == 0)
                .findFirst();
        other.ifPresent(bundle -> editor.problems()
                .about(CatalogProblem.Topic.NOT_ADDED)
                .error(
                        release.location(),
                        new InputException(
                                release.name() + " has the version " + release.version() + ", which " + bundle.name()
                                        + " already has in the catalog",
                                "give it a new version, or that name to take its place")));
        return other.isEmpty();
    }

    private void add(BundleWithChannels release) {
        Bundle shown = defaultHead();
        Bundle published = editor.bundles.get(release.name());
        boolean changed = published == null || differs(published, release);
        editor.put(
                release.bundle().withDeprecation(published == null ? "" : published.deprecation()), release.location());
        if (changed) {
            List.copyOf(editor.channels.values()).stream()
                    .filter(channel -> channel.entry(release.name()).isPresent())
                    .forEach(channel -> update(channel.name(), release));
        }
        for (String name : channelsOf(release, published == null)) {
            if (!editor.edit(name).names().contains(release.name())) {
                insert(name, release);
            }
        }
        if (changed) {
            chooseDefaultChannel(release);
            // A description that differs from the head's was written for the catalog.
            CatalogPackage.Display display = editor.display.get();
            if (defaultHead().name().equals(release.name())
                    && display.description().equals(description(shown))) {
                CatalogPackage.Display own = release.display().get();
                editor.display = () -> new CatalogPackage.Display(
                        own.description(), own.icon() == null ? display.icon() : own.icon(), display.properties());
            }
        }
    }

    private boolean differs(Bundle published, BundleWithChannels release) {
        List<String> differences = BundleDiff.content(published, release.bundle());
        if (!differences.isEmpty()) {
            editor.problems()
                    .warn(
                            release.location(),
                            release.name() + " takes the place of a different bundle of that name in the catalog ("
                                    + UntrustedTextFormatter.list(differences, 3) + ")",
                            "clusters that run it will not upgrade, so give it a new version before you publish it");
        }
        return !differences.isEmpty();
    }

    private List<String> channelsOf(BundleWithChannels release, boolean isNew) {
        if (!release.channels().isEmpty() || !isNew) {
            return release.channels();
        }
        return List.of(release.defaultChannel().isEmpty() ? editor.defaultChannel : release.defaultChannel());
    }

    /** The edges that a release declares, as far as the mode uses them. */
    private Channel.Entry declared(BundleWithChannels release) {
        return mode == UpgradeGraphMode.AUTO || mode == UpgradeGraphMode.REPLACES
                ? release.entry()
                : new Channel.Entry(
                        release.name(), "", List.of(), release.entry().skipRange());
    }

    /** A changed release keeps its place in a channel, and gains the skips and the range that it declares. */
    private void update(String name, BundleWithChannels release) {
        ChannelEditor channel = editor.edit(name);
        Channel.Entry entry = channel.entry(release.name());
        Channel.Entry declared = declared(release);
        if (!declared.skipRange().isEmpty()) {
            channel.put(new Channel.Entry(entry.name(), entry.replaces(), entry.skips(), declared.skipRange()));
        }
        channel.skip(entry.name(), declared.skips());
        editor.channels.put(name, link(channel, channel.originalChain()));
        checkReplaces(
                name, release, declared.replaces(), channel.entry(entry.name()).replaces());
    }

    private void insert(String name, BundleWithChannels release) {
        ChannelEditor channel = editor.edit(name);
        List<String> chain = new ArrayList<>(channel.originalChain());
        boolean skipped = channel.skippedBy(channel.names()).contains(release.name());
        Channel.Entry declared = declared(release);
        List<Channel.Entry> added = skipped ? List.of(declared) : withPredecessors(declared, channel, chain);
        added.forEach(channel::insert);
        if (mode == UpgradeGraphMode.SEMVER_SKIPPATCH) {
            skipped |= skipLowerPatches(channel, release);
        }
        if (!skipped) {
            boolean onHead =
                    !chain.isEmpty() && added.get(added.size() - 1).replaces().equals(chain.get(0));
            chain.addAll(
                    onHead ? 0 : channel.position(release.name(), chain),
                    added.stream().map(Channel.Entry::name).toList());
        }
        editor.channels.put(name, link(channel, chain));
        if (!skipped) {
            checkReplaces(
                    name,
                    release,
                    declared.replaces(),
                    channel.entry(release.name()).replaces());
        }
    }

    /**
     * An entry, and the releases of other channels through which it replaces the head. As when a package is built from
     * its bundles, a channel holds all that its head reaches.
     */
    private List<Channel.Entry> withPredecessors(Channel.Entry entry, ChannelEditor channel, List<String> chain) {
        Map<String, Channel.Entry> elsewhere = new HashMap<>();
        editor.channels
                .values()
                .forEach(other -> other.entries().forEach(each -> elsewhere.putIfAbsent(each.name(), each)));
        requireNonNull(editor.channels.get(editor.defaultChannel))
                .entries()
                .forEach(each -> elsewhere.put(each.name(), each));
        elsewhere.keySet().removeAll(channel.names());
        elsewhere.remove(entry.name());
        List<Channel.Entry> path = new ArrayList<>();
        for (Channel.Entry next = entry; next != null; next = elsewhere.remove(next.replaces())) {
            path.add(next);
        }
        return chain.isEmpty() || path.get(path.size() - 1).replaces().equals(chain.get(0)) ? path : List.of(entry);
    }

    /** Returns whether a higher patch skips the release itself. */
    private boolean skipLowerPatches(ChannelEditor channel, BundleWithChannels release) {
        List<String> patches = channel.names().stream()
                .filter(name -> {
                    Version version = requireNonNull(editor.bundles.get(name)).version();
                    return version.major() == release.version().major()
                            && version.minor() == release.version().minor();
                })
                .sorted(channel.age())
                .toList();
        int place = patches.indexOf(release.name());
        channel.skip(release.name(), patches.subList(0, place));
        return place < patches.size() - 1;
    }

    /** A release that is now skipped leaves the chain, and passes its upgrades to the one above it. */
    private static Channel link(ChannelEditor channel, List<String> chain) {
        Set<String> skipped = new HashSet<>();
        List<String> kept = new ArrayList<>();
        for (String name : chain) {
            Channel.Entry entry = channel.entry(name);
            if (skipped.contains(name)) {
                channel.skip(
                        kept.get(kept.size() - 1),
                        Stream.concat(entry.skips().stream(), Stream.of(entry.replaces()))
                                .filter(older -> !older.isEmpty())
                                .toList());
            } else {
                kept.add(name);
                skipped.addAll(entry.skips());
            }
        }
        return channel.link(kept);
    }

    private void checkReplaces(String channel, BundleWithChannels release, String declared, String actual) {
        if (declared.isEmpty()) {
            return;
        }
        String outcome = actual.equals(declared)
                ? ""
                : ", so in channel " + channel + " it replaces " + (actual.isEmpty() ? "nothing" : actual + " instead");
        if (!editor.bundles.containsKey(declared)) {
            editor.problems()
                    .about(CatalogProblem.Topic.ABSENT_PREDECESSOR)
                    .warn(
                            release.location(),
                            release.name() + " replaces " + declared + ", which is not in the catalog" + outcome,
                            "add that bundle or fix spec.replaces");
        } else if (!outcome.isEmpty()) {
            editor.problems()
                    .about(CatalogProblem.Topic.BAD_EDGE)
                    .warn(
                            release.location(),
                            release.name() + " replaces " + declared
                                    + ", which is not the installable release before it" + outcome,
                            "fix spec.replaces");
        }
    }

    private void chooseDefaultChannel(BundleWithChannels release) {
        String named = release.defaultChannel();
        if (named.isEmpty()
                || editor.bundles.values().stream()
                        .anyMatch(other -> Bundle.ORDER.compare(other, release.bundle()) > 0)) {
            return;
        }
        if (editor.channels.containsKey(named)) {
            editor.defaultChannel = named;
        } else {
            editor.problems()
                    .about(CatalogProblem.Topic.CHANNELS)
                    .warn(
                            release.location(),
                            "no bundle is in the default channel " + named + ", so " + editor.defaultChannel
                                    + " stays the default",
                            "fix the annotation channel.default.v1");
        }
    }

    private Bundle defaultHead() {
        return requireNonNull(editor.bundles.get(requireNonNull(editor.channels.get(editor.defaultChannel))
                .head()
                .name()));
    }

    private static String description(Bundle bundle) {
        return CsvMetadata.of(bundle.details().get())
                .map(metadata -> Json.text(metadata.path("description")))
                .orElse("");
    }
}
