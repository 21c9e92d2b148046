package dev.jolm.catalog.diff;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.diff.CatalogChange.Action;
import dev.jolm.catalog.diff.CatalogChange.Kind;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.graph.UpgradeGraph;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what two catalogs offer, whatever their files, formats and order. */
public final class CatalogDiff {
    private static final int OBJECT_CHARS = 200;

    private final String name;
    private final CatalogPackage from;
    private final CatalogPackage to;
    private final List<CatalogChange> changes = new ArrayList<>();

    private CatalogDiff(String name, Catalog from, Catalog to) {
        var absent = new CatalogPackage(name, "", new TreeMap<>(), Map.of(), "", () -> CatalogPackage.Display.NONE);
        this.name = name;
        this.from = from.find(name).orElse(absent);
        this.to = to.find(name).orElse(absent);
    }

    /** The changes by package, and then those to objects of other schemas. */
    public static List<CatalogChange> of(CatalogLoadResult from, CatalogLoadResult to) {
        List<CatalogChange> changes = new ArrayList<>();
        ParallelParser.map(
                        List.copyOf(union(
                                from.catalog().packages().keySet(),
                                to.catalog().packages().keySet())),
                        name -> new CatalogDiff(name, from.catalog(), to.catalog()).compare())
                .forEach(changes::addAll);
        changes.addAll(objectsOnlyIn(from, to, Action.REMOVED));
        changes.addAll(objectsOnlyIn(to, from, Action.ADDED));
        return changes;
    }

    /** The changes to one package. */
    public static List<CatalogChange> of(CatalogPackage from, CatalogPackage to) {
        return new CatalogDiff(from.name(), Catalog.of(List.of(from)), Catalog.of(List.of(to))).compare();
    }

    /** The packages that a catalog names but that are too broken to read, so that a comparison misses them. */
    public static List<CatalogProblem> unreadable(CatalogLoadResult loaded) {
        return loaded.errors().stream()
                .filter(error -> loaded.catalog().find(error.packageName()).isEmpty())
                .toList();
    }

    private List<CatalogChange> compare() {
        if (from.channels().isEmpty() || to.channels().isEmpty()) {
            add(action(!from.channels().isEmpty(), !to.channels().isEmpty()), Kind.PACKAGE, "", "", List.of());
        } else {
            comparePackage();
        }
        if (!to.channels().isEmpty()) {
            compareNotice("", "", from.deprecation(), to.deprecation());
        }
        Stream.concat(from.bundles().values().stream(), to.bundles().values().stream())
                .sorted(Bundle.ORDER.thenComparing(Bundle::name))
                .map(Bundle::name)
                .distinct()
                .forEach(this::compareRelease);
        union(from.channels().keySet(), to.channels().keySet()).forEach(this::compareChannel);
        return changes;
    }

    private void comparePackage() {
        CatalogPackage.Display before = from.display().get();
        CatalogPackage.Display after = to.display().get();
        List<String> details = new ArrayList<>();
        compareField("defaultChannel", from.defaultChannel(), to.defaultChannel(), details);
        noteChange("description", before.description(), after.description(), details);
        noteChange("icon", before.icon(), after.icon(), details);
        noteChange("properties", Set.copyOf(before.properties()), Set.copyOf(after.properties()), details);
        add(Action.CHANGED, Kind.PACKAGE, "", "", details);
    }

    private void compareRelease(String release) {
        Bundle before = from.bundles().get(release);
        Bundle after = to.bundles().get(release);
        add(
                action(before != null, after != null),
                Kind.RELEASE,
                "",
                release,
                before == null || after == null ? List.of() : BundleDiff.of(before, after));
        if (after != null) {
            compareNotice("", release, before == null ? "" : before.deprecation(), after.deprecation());
        }
    }

    private void compareChannel(String channel) {
        Channel before = from.channels().getOrDefault(channel, new Channel(channel, List.of(), ""));
        Channel after = to.channels().get(channel);
        if (after == null) {
            add(Action.REMOVED, Kind.CHANNEL, channel, "", List.of());
            return;
        }
        boolean existed = !before.entries().isEmpty();
        List<String> details = new ArrayList<>();
        if (existed) {
            compareField("head", before.head().name(), after.head().name(), details);
            noteChange("properties", Set.copyOf(before.properties()), Set.copyOf(after.properties()), details);
        }
        add(action(existed, true), Kind.CHANNEL, channel, "", details);
        compareNotice(channel, "", before.deprecation(), after.deprecation());
        compareEntries(before, after);
        if (existed) {
            compareUpgrades(before, after);
        }
    }

    private void compareEntries(Channel before, Channel after) {
        Map<String, Channel.Entry> left = new LinkedHashMap<>();
        before.entries().forEach(entry -> left.put(entry.name(), entry));
        for (Channel.Entry entry : after.entries()) {
            Channel.Entry found = left.remove(entry.name());
            Channel.Entry old = found == null ? new Channel.Entry(entry.name(), "", List.of(), "") : found;
            List<String> details = new ArrayList<>();
            compareField("replaces", old.replaces(), entry.replaces(), details);
            compareField(
                    "skips",
                    String.join(", ", new TreeSet<>(old.skips())),
                    String.join(", ", new TreeSet<>(entry.skips())),
                    details);
            compareField("skipRange", old.skipRange(), entry.skipRange(), details);
            add(action(found != null, true), Kind.ENTRY, after.name(), entry.name(), details);
        }
        left.keySet().stream()
                .filter(to.bundles()::containsKey)
                .forEach(release -> add(Action.REMOVED, Kind.ENTRY, after.name(), release, List.of()));
    }

    private void compareUpgrades(Channel before, Channel after) {
        Set<String> stranded = upgradable(from, before);
        stranded.removeAll(upgradable(to, after));
        stranded.remove(before.head().name());
        // The removal of a release is reported already.
        stranded.removeIf(release ->
                before.entry(release).isPresent() && after.entry(release).isEmpty());
        stranded.forEach(release -> add(Action.REMOVED, Kind.UPGRADE, after.name(), release, List.of()));
    }

    private static Set<String> upgradable(CatalogPackage found, Channel channel) {
        Set<String> skipped = channel.skipped();
        return UpgradeGraph.of(found, channel).edges().stream()
                .filter(edge -> !skipped.contains(edge.to()))
                .map(UpgradeGraph.Edge::from)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void compareNotice(String channel, String release, String before, String after) {
        if (!before.equals(after)) {
            add(
                    action(!before.isEmpty(), !after.isEmpty()),
                    Kind.DEPRECATION,
                    channel,
                    release,
                    List.of((after.isEmpty() ? before : after).strip()));
        }
    }

    private static void compareField(String field, String before, String after, List<String> details) {
        if (!before.equals(after)) {
            details.add(
                    field + ": " + (before.isEmpty() ? "" : before + " -> ") + (after.isEmpty() ? "(none)" : after));
        }
    }

    private static void noteChange(
            String field, @Nullable Object before, @Nullable Object after, List<String> details) {
        if (!Objects.equals(before, after)) {
            details.add(field + " changed");
        }
    }

    /** What is in both catalogs has changed only if there are details. */
    private void add(Action action, Kind kind, String channel, String release, List<String> details) {
        if (action != Action.CHANGED || !details.isEmpty()) {
            changes.add(new CatalogChange(action, kind, name, channel, release, details));
        }
    }

    private static Action action(boolean existed, boolean exists) {
        return !existed ? Action.ADDED : exists ? Action.CHANGED : Action.REMOVED;
    }

    private static List<CatalogChange> objectsOnlyIn(CatalogLoadResult one, CatalogLoadResult other, Action action) {
        Set<String> known = other.customBlobs().stream()
                .map(blob -> Json.canonical(blob.content().get()))
                .collect(toSet());
        return one.customBlobs().stream()
                .filter(blob -> !known.contains(Json.canonical(blob.content().get())))
                .map(blob -> new CatalogChange(
                        action,
                        Kind.OBJECT,
                        blob.packageName(),
                        "",
                        "",
                        List.of(UntrustedTextFormatter.shorten(
                                blob.content().get().toString(), OBJECT_CHARS))))
                .toList();
    }

    private static Set<String> union(Set<String> left, Set<String> right) {
        Set<String> all = new TreeSet<>(left);
        all.addAll(right);
        return all;
    }
}
