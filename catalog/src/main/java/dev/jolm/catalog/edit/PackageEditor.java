package dev.jolm.catalog.edit;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.FbcSchemaNames;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** A package that is being changed. Its fragments go through the same validation as any others. */
public final class PackageEditor {
    private final CatalogPackage original;
    private final List<CatalogFragment> fragments;
    private final SourceLocation location;
    private final Map<String, SourceLocation> channelLocations = new HashMap<>();
    private final Map<String, SourceLocation> bundleLocations = new HashMap<>();
    private final List<CatalogFragment> problems = new ArrayList<>();

    final SortedMap<String, Channel> channels;
    final Map<String, Bundle> bundles;
    String defaultChannel;
    String deprecation;
    Supplier<CatalogPackage.Display> display;

    private PackageEditor(CatalogPackage original, List<CatalogFragment> fragments) {
        this.original = original;
        this.fragments = fragments;
        this.channels = new TreeMap<>(original.channels());
        this.bundles = new LinkedHashMap<>(original.bundles());
        this.defaultChannel = original.defaultChannel();
        this.deprecation = original.deprecation();
        this.display = original.display();
        this.location = CatalogBuilder.select(fragments, CatalogFragment.OfPackage.class)
                .get(0)
                .location();
        CatalogBuilder.select(fragments, CatalogFragment.OfChannel.class)
                .forEach(part -> channelLocations.put(part.channel().name(), part.location()));
        CatalogBuilder.select(fragments, CatalogFragment.OfBundle.class)
                .forEach(part -> bundleLocations.put(part.bundle().name(), part.location()));
    }

    /** Empty unless the fragments, which all belong to one package, make a usable one. */
    public static Optional<PackageEditor> of(List<CatalogFragment> fragments) {
        var builder = new CatalogBuilder();
        builder.add(fragments);
        return builder.build().catalog().packages().values().stream()
                .findFirst()
                .map(found -> new PackageEditor(found, fragments));
    }

    CatalogPackage original() {
        return original;
    }

    SourceLocation locationOf(String channel) {
        return channelLocations.getOrDefault(channel, location);
    }

    SourceLocation location() {
        return location;
    }

    PackageProblemReporter problems() {
        return new PackageProblemReporter(
                original.name(), problem -> problems.add(new CatalogFragment.Reported(problem, false)));
    }

    void put(Bundle bundle, SourceLocation from) {
        bundles.put(bundle.name(), bundle);
        bundleLocations.put(bundle.name(), from);
    }

    /** An editor for a channel, which need not exist yet. */
    ChannelEditor edit(String channel) {
        return new ChannelEditor(channels.getOrDefault(channel, new Channel(channel, List.of(), "")), bundles);
    }

    /** The package as it is now. */
    public List<CatalogFragment> fragments() {
        String name = original.name();
        List<CatalogFragment> result = new ArrayList<>(problems);
        List<CatalogFragment.Notice> notices = new ArrayList<>();
        result.add(new CatalogFragment.OfPackage(location, name, defaultChannel, display));
        notices.add(new CatalogFragment.Notice(location, FbcSchemaNames.PACKAGE, "", deprecation));
        channels.forEach((key, channel) -> {
            result.add(new CatalogFragment.OfChannel(locationOf(key), name, channel));
            notices.add(new CatalogFragment.Notice(location, FbcSchemaNames.CHANNEL, key, channel.deprecation()));
        });
        bundles.forEach((key, bundle) -> {
            result.add(new CatalogFragment.OfBundle(requireNonNull(bundleLocations.get(key)), bundle));
            notices.add(new CatalogFragment.Notice(location, FbcSchemaNames.BUNDLE, key, bundle.deprecation()));
        });
        notices.removeIf(notice -> notice.message().isEmpty());
        if (!notices.isEmpty()) {
            result.add(new CatalogFragment.OfDeprecations(location, name, notices));
        }
        result.addAll(CatalogBuilder.select(fragments, CatalogFragment.Custom.class));
        CatalogBuilder.select(fragments, CatalogFragment.Reported.class).stream()
                .filter(part -> !isInRemovedBundle(part.problem().location()))
                .forEach(result::add);
        return result;
    }

    /** A problem belongs to the nearest object that starts before it in its file. Several may share a line. */
    private boolean isInRemovedBundle(SourceLocation problem) {
        NavigableMap<Integer, Boolean> removedByLine = new TreeMap<>();
        BiConsumer<SourceLocation, Boolean> object = (start, removed) -> {
            if (start.file().equals(problem.file())) {
                removedByLine.merge(start.line(), removed, Boolean::logicalAnd);
            }
        };
        object.accept(location, false);
        channelLocations.values().forEach(start -> object.accept(start, false));
        bundleLocations.forEach((name, start) -> object.accept(start, !bundles.containsKey(name)));
        CatalogBuilder.select(fragments, CatalogFragment.OfBundle.class).stream()
                .filter(part -> !part.location()
                        .equals(bundleLocations.get(part.bundle().name())))
                .forEach(superseded -> object.accept(superseded.location(), true));
        Map.Entry<Integer, Boolean> nearest = removedByLine.floorEntry(problem.line());
        return nearest != null && nearest.getValue();
    }
}
