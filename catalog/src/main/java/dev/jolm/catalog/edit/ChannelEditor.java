package dev.jolm.catalog.edit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Channel;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A channel that is being changed. {@link #link} then repairs its edges, changing as few as it can. */
final class ChannelEditor {
    private final Channel original;
    private final Comparator<String> age;
    private final Map<String, Channel.Entry> entries = new LinkedHashMap<>();

    /** @param bundles has every release that is or will be in the channel */
    ChannelEditor(Channel original, Map<String, Bundle> bundles) {
        this.original = original;
        this.age = Comparator.comparing(name -> requireNonNull(bundles.get(name)), Bundle.ORDER);
        original.entries().forEach(this::put);
    }

    /** Orders the names of releases, oldest first. */
    Comparator<String> age() {
        return age;
    }

    /** The releases that were installable before the change, head first. */
    List<String> originalChain() {
        return original.entries().isEmpty()
                ? List.of()
                : original.chain().stream().map(Channel.Entry::name).toList();
    }

    /** The names of the entries, as a live view. */
    Set<String> names() {
        return entries.keySet();
    }

    Channel.Entry entry(String name) {
        return requireNonNull(entries.get(name));
    }

    void put(Channel.Entry entry) {
        entries.put(entry.name(), entry);
    }

    /** Adds an entry before the first newer one, so that a channel in the order of its versions stays so. */
    void insert(Channel.Entry entry) {
        List<Channel.Entry> later = entries.values().stream()
                .dropWhile(other -> age.compare(other.name(), entry.name()) < 0)
                .toList();
        later.forEach(other -> entries.remove(other.name()));
        put(entry);
        later.forEach(this::put);
    }

    void skip(String name, Collection<String> skipped) {
        Channel.Entry entry = entry(name);
        List<String> skips = Stream.concat(entry.skips().stream(), skipped.stream())
                .distinct()
                .toList();
        put(new Channel.Entry(name, entry.replaces(), skips, entry.skipRange()));
    }

    /** The names that these entries skip. */
    Set<String> skippedBy(Collection<String> names) {
        return names.stream().flatMap(name -> entry(name).skips().stream()).collect(toSet());
    }

    /**
     * Makes each release of the chain replace the next, and gives every other entry an upgrade to one of them.
     *
     * @param chain the releases that are to be installable, head first
     */
    Channel link(List<String> chain) {
        Set<String> installable = Set.copyOf(chain);
        entries.replaceAll((name, entry) -> new Channel.Entry(
                name,
                entry.replaces().equals(chain.get(0)) ? "" : entry.replaces(),
                entry.skips().stream()
                        .filter(skip -> !installable.contains(skip))
                        .toList(),
                entry.skipRange()));
        for (int i = 0; i + 1 < chain.size(); i++) {
            replace(chain.get(i), chain.get(i + 1), installable);
        }
        String tail = chain.get(chain.size() - 1);
        if (leadsToCycle(tail, installable)) {
            replace(tail, "", installable);
        }
        Set<String> skipped = skippedBy(chain);
        for (String name : List.copyOf(names())) {
            if (!installable.contains(name) && !skipped.contains(name)) {
                skip(chain.get(Math.max(0, position(name, chain) - 1)), List.of(name));
            }
        }
        return new Channel(
                original.name(), List.copyOf(entries.values()), original.deprecation(), original.properties());
    }

    /** Where a release belongs in a chain by its version: the number of newer releases that the chain starts with. */
    int position(String name, List<String> chain) {
        return (int)
                chain.stream().takeWhile(other -> age.compare(other, name) > 0).count();
    }

    /** What the entry replaced before is skipped instead, so that a cluster which runs it can still upgrade. */
    private void replace(String name, String replaced, Set<String> installable) {
        Channel.Entry entry = entry(name);
        put(new Channel.Entry(name, replaced, entry.skips(), entry.skipRange()));
        if (!entry.replaces().isEmpty() && !installable.contains(entry.replaces())) {
            skip(name, List.of(entry.replaces()));
        }
    }

    private boolean leadsToCycle(String tail, Set<String> installable) {
        Set<String> seen = new HashSet<>(installable);
        for (String next = entry(tail).replaces();
                entries.containsKey(next);
                next = entry(next).replaces()) {
            if (!seen.add(next)) {
                return true;
            }
        }
        return false;
    }
}
