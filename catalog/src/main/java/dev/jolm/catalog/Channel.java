package dev.jolm.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A stream of releases. Its order comes from the edges between entries, never from version numbers.
 *
 * @param deprecation the catalog's deprecation notice; empty if there is none
 */
public record Channel(String name, List<Entry> entries, String deprecation, List<BundleProperty> properties) {
    public Channel(String name, List<Entry> entries, String deprecation) {
        this(name, entries, deprecation, List.of());
    }

    /** A bundle's upgrade edges in this channel. Unset edges are empty. */
    public record Entry(String name, String replaces, List<String> skips, String skipRange) {}

    public Optional<Entry> entry(String bundleName) {
        return entries.stream().filter(entry -> entry.name.equals(bundleName)).findFirst();
    }

    /**
     * The one entry that no other replaces or skips.
     *
     * @throws InputException if there is none, or several
     */
    public Entry head() {
        Set<String> superseded = skipped();
        entries.forEach(entry -> superseded.add(entry.replaces));
        List<Entry> heads = entries.stream()
                .filter(entry -> !superseded.contains(entry.name))
                .toList();
        if (heads.isEmpty()) {
            throw new InputException(
                    "channel " + name + " has no head because every entry is replaced or skipped by another",
                    "remove the edge that closes the cycle");
        }
        if (heads.size() > 1) {
            throw new InputException(
                    "channel " + name + " has " + heads.size() + " heads ("
                            + UntrustedTextFormatter.list(
                                    heads.stream().map(Entry::name).toList(), 5)
                            + ")",
                    "make the newest replace or skip the others");
        }
        return heads.get(0);
    }

    /**
     * The installable entries, head first: those on the {@code replaces} chain that no entry skips.
     *
     * @throws InputException if the channel has no single head, or has a cycle
     */
    public List<Entry> chain() {
        Map<String, Entry> byName = new HashMap<>();
        entries.forEach(entry -> byName.put(entry.name, entry));
        Set<Entry> walked = new LinkedHashSet<>();
        for (Entry entry = head(); entry != null; entry = byName.get(entry.replaces)) {
            if (!walked.add(entry)) {
                throw new InputException(
                        "channel " + name + " has a cycle of replaces through " + entry.name,
                        "remove the edge that closes it");
            }
        }
        Set<String> skipped = skipped();
        return walked.stream().filter(entry -> !skipped.contains(entry.name)).toList();
    }

    /** The names that some entry skips. */
    public Set<String> skipped() {
        Set<String> names = new HashSet<>();
        entries.forEach(entry -> names.addAll(entry.skips));
        return names;
    }
}
