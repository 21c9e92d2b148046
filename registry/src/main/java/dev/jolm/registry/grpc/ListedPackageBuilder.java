package dev.jolm.registry.grpc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.VersionRange;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.v0.Icon;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.CatalogMemoryLimiter;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.registry.grpc.wire.Wire;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Assembles one package from the channel entries that a server lists, and reports what it omits. */
final class ListedPackageBuilder {
    private static final int BYTES_PER_PACKAGE = 1000;

    private final String name;
    private final SourceLocation location;
    private final DiskSpool spool;
    private final Consumer<CatalogProblem> problems;
    private final SortedMap<String, Bundle> bundles = new TreeMap<>();
    private final SortedMap<String, Map<String, Channel.Entry>> entries = new TreeMap<>();
    private final Set<String> unusable = new HashSet<>();
    private final CatalogMemoryLimiter memory = new CatalogMemoryLimiter();

    ListedPackageBuilder(String name, SourceLocation location, DiskSpool spool, Consumer<CatalogProblem> problems) {
        this.name = name;
        this.location = location;
        this.spool = spool;
        this.problems = problem -> {
            memory.charge(new CatalogFragment.Reported(problem, false));
            problems.accept(problem);
        };
        MemoryAccount.retain(BYTES_PER_PACKAGE);
    }

    void add(Wire.Bundle listed) {
        if (unusable.contains(listed.getCsvName())) {
            return;
        }
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            // A bundle is sent once per channel, possibly with its manifests only the first time.
            bundles.computeIfAbsent(listed.getCsvName(), unused -> {
                Bundle bundle = BundleMessageReader.read(listed, spool, memory);
                memory.charge(new CatalogFragment.OfBundle(location, bundle));
                return bundle;
            });
            var entry = new Channel.Entry(
                    listed.getCsvName(),
                    listed.getReplaces(),
                    listed.getSkipsList().stream()
                            .filter(skipped -> !skipped.isEmpty())
                            .toList(),
                    skipRange(listed));
            memory.charge(entry);
            entries.computeIfAbsent(listed.getChannelName(), channel -> {
                        memory.charge(
                                new CatalogFragment.OfChannel(location, name, new Channel(channel, List.of(), "")));
                        return new LinkedHashMap<>();
                    })
                    .putIfAbsent(entry.name(), entry);
        } catch (InputException e) {
            unusable.add(listed.getCsvName());
            problems.accept(CatalogProblem.error(
                    location, name, e.message().withPrefix("bundle " + listed.getCsvName() + " is omitted: ")));
        }
    }

    /** The package with its usable channels; empty if it has none. {@code heads} asks the server for a channel's head. */
    Optional<CatalogPackage> complete(Wire.Package summary, Function<String, Optional<Wire.Bundle>> heads) {
        MemoryAccount.retain(2L * summary.getSerializedSize());
        Map<String, String> notices = new HashMap<>();
        summary.getChannelsList()
                .forEach(channel ->
                        notices.put(channel.getName(), channel.getDeprecation().getMessage()));
        SortedMap<String, Channel> channels = new TreeMap<>();
        entries.forEach((channelName, members) -> {
            var channel =
                    new Channel(channelName, List.copyOf(members.values()), notices.getOrDefault(channelName, ""));
            try {
                channel.chain();
                channels.put(channelName, channel);
            } catch (InputException e) {
                problems.accept(CatalogProblem.error(location, name, e.message().withPrefix("a channel is omitted: ")));
            }
        });
        if (channels.isEmpty()) {
            return Optional.empty();
        }
        Channel shown = channels.getOrDefault(
                summary.getDefaultChannelName(), requireNonNull(channels.get(channels.firstKey())));
        Supplier<CatalogPackage.Display> display = describe(shown, channels.values(), heads);
        return Optional.of(new CatalogPackage(
                name,
                summary.getDefaultChannelName(),
                Collections.unmodifiableSortedMap(channels),
                Collections.unmodifiableSortedMap(bundles),
                summary.getDeprecation().getMessage(),
                display));
    }

    private String skipRange(Wire.Bundle listed) {
        try {
            if (!listed.getSkipRange().isEmpty()) {
                VersionRange.parse(listed.getSkipRange());
            }
            return listed.getSkipRange();
        } catch (InputException e) {
            problems.accept(CatalogProblem.warning(
                    location,
                    name,
                    e.message().withPrefix("the skipRange of bundle " + listed.getCsvName() + " is ignored: ")));
            return "";
        }
    }

    /**
     * ListBundles omits the CSVs of bundles that have an image, so the CSV of each channel head is requested
     * separately.
     *
     * @return the head's CSV, if the server has one
     */
    private Optional<ObjectNode> describeHead(Channel channel, Function<String, Optional<Wire.Bundle>> heads) {
        Bundle head = requireNonNull(bundles.get(channel.head().name()));
        Optional<Wire.Bundle> described = heads.apply(channel.name());
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            Optional<ObjectNode> csv = described
                    .filter(reply -> reply.getCsvName().equals(head.name()))
                    .flatMap(reply ->
                            BundleMessageReader.csvAlone(reply).stream().findFirst());
            csv.map(found -> spool.put(BundleMessageReader.details(found, List.of())))
                    .ifPresent(details -> bundles.put(
                            head.name(),
                            new Bundle(
                                    head.name(),
                                    name,
                                    head.version(),
                                    head.image(),
                                    head.properties(),
                                    head.needs(),
                                    head.deprecation(),
                                    details)));
            return csv;
        } catch (InputException e) {
            problems.accept(CatalogProblem.warning(
                    location, name, e.message().withPrefix("bundle " + head.name() + " has no description: ")));
            return Optional.empty();
        }
    }

    /**
     * Fetches the CSV of each head that has an image, once. The package's display metadata comes from {@code shown}.
     */
    private Supplier<CatalogPackage.Display> describe(
            Channel shown, Collection<Channel> channels, Function<String, Optional<Wire.Bundle>> heads) {
        Bundle main = requireNonNull(bundles.get(shown.head().name()));
        Set<String> asked = new HashSet<>(Set.of(main.name()));
        for (Channel channel : channels) {
            Bundle head = requireNonNull(bundles.get(channel.head().name()));
            if (!head.image().isEmpty() && asked.add(head.name())) {
                describeHead(channel, heads);
            }
        }
        return main.image().isEmpty()
                ? () -> display(CsvMetadata.csvAmong(main.details().get().objects()))
                : spool.put(display(describeHead(shown, heads)));
    }

    /** The API carries a package's description and icon only in the CSV. */
    private static CatalogPackage.Display display(Optional<ObjectNode> csv) {
        return csv.map(found -> found.path("spec"))
                .map(spec -> new CatalogPackage.Display(
                        Json.text(spec.path("description")),
                        icon(spec.path("icon").path(0))))
                .orElse(CatalogPackage.Display.NONE);
    }

    private static @Nullable Icon icon(JsonNode icon) {
        return icon.isObject() ? new Icon(Json.text(icon.path("base64data")), Json.text(icon.path("mediatype"))) : null;
    }
}
