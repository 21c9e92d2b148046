package dev.jolm.registry.grpc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Location;
import dev.jolm.model.VersionRange;
import dev.jolm.model.api.Icon;
import dev.jolm.registry.grpc.wire.Wire;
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
import org.jspecify.annotations.Nullable;

/** Puts one package together from the channel entries that a server lists, and reports what it has to leave out. */
final class ListedPackage {
    private final String name;
    private final Location location;
    private final Spool spool;
    private final Consumer<Problem> problems;
    private final SortedMap<String, Bundle> bundles = new TreeMap<>();
    private final SortedMap<String, Map<String, Channel.Entry>> entries = new TreeMap<>();
    private final Set<String> unusable = new HashSet<>();

    ListedPackage(String name, Location location, Spool spool, Consumer<Problem> problems) {
        this.name = name;
        this.location = location;
        this.spool = spool;
        this.problems = problems;
    }

    void add(Wire.Bundle listed) {
        if (unusable.contains(listed.getCsvName())) {
            return;
        }
        try {
            // A bundle comes once for each of its channels, perhaps with its manifests only the first time.
            bundles.computeIfAbsent(listed.getCsvName(), unused -> ListedBundle.read(listed, spool));
            var entry = new Channel.Entry(
                    listed.getCsvName(),
                    listed.getReplaces(),
                    listed.getSkipsList().stream()
                            .filter(skipped -> !skipped.isEmpty())
                            .toList(),
                    skipRange(listed));
            entries.computeIfAbsent(listed.getChannelName(), unused -> new LinkedHashMap<>())
                    .putIfAbsent(entry.name(), entry);
        } catch (InputException e) {
            unusable.add(listed.getCsvName());
            problems.accept(
                    Problem.error(location, name, "bundle " + listed.getCsvName() + " is left out: " + e.getMessage()));
        }
    }

    /** The package with its usable channels; empty if it has none. */
    Optional<CatalogPackage> complete(Wire.Package summary) {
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
                problems.accept(Problem.error(location, name, "a channel is left out: " + e.getMessage()));
            }
        });
        if (channels.isEmpty()) {
            return Optional.empty();
        }
        Channel shown = channels.getOrDefault(
                summary.getDefaultChannelName(), requireNonNull(channels.get(channels.firstKey())));
        Bundle head = requireNonNull(bundles.get(shown.head().name()));
        return Optional.of(new CatalogPackage(
                name,
                summary.getDefaultChannelName(),
                Collections.unmodifiableSortedMap(channels),
                Collections.unmodifiableSortedMap(bundles),
                summary.getDeprecation().getMessage(),
                () -> display(head)));
    }

    private String skipRange(Wire.Bundle listed) {
        try {
            if (!listed.getSkipRange().isEmpty()) {
                VersionRange.parse(listed.getSkipRange());
            }
            return listed.getSkipRange();
        } catch (InputException e) {
            problems.accept(Problem.warning(
                    location,
                    name,
                    "the skipRange of bundle " + listed.getCsvName() + " is ignored: " + e.getMessage()));
            return "";
        }
    }

    /** The API has no place for a package's description and icon but the CSV. */
    private static CatalogPackage.Display display(Bundle head) {
        return CsvMetadata.csvAmong(head.details().get().objects())
                .map(csv -> csv.path("spec"))
                .map(spec -> new CatalogPackage.Display(
                        Json.text(spec.path("description")),
                        icon(spec.path("icon").path(0))))
                .orElse(CatalogPackage.Display.NONE);
    }

    private static @Nullable Icon icon(JsonNode icon) {
        return icon.isObject() ? new Icon(Json.text(icon.path("base64data")), Json.text(icon.path("mediatype"))) : null;
    }
}
