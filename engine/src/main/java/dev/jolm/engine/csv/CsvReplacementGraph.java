package dev.jolm.engine.csv;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The CSVs in one namespace, linked by {@code spec.replaces}. A CSV withdrawn by a rollback has no links. */
public final class CsvReplacementGraph {
    static final Comparator<Resource> BY_AGE = Comparator.<Resource, String>comparing(
                    csv -> csv.text("/metadata/creationTimestamp"))
            .thenComparing(Resource::name);

    private final Map<String, ClusterServiceVersion> linked = new TreeMap<>();
    private final Map<String, List<ClusterServiceVersion>> withdrawnFor = new HashMap<>();

    /** Copied CSVs are ignored. */
    public CsvReplacementGraph(List<ClusterServiceVersion> csvs) {
        csvs.stream()
                .filter(csv -> !csv.isCopy())
                .sorted(comparing(Resource::name))
                .forEach(csv -> RollbackAnnotations.withdrawnFor(csv, csvs)
                        .ifPresentOrElse(
                                kept -> withdrawnFor
                                        .computeIfAbsent(kept.name(), unused -> new ArrayList<>())
                                        .add(csv),
                                () -> linked.put(csv.name(), csv)));
    }

    /** All CSVs that are not withdrawn, sorted by name. */
    Collection<ClusterServiceVersion> csvs() {
        return linked.values();
    }

    /** The CSVs of each operator: the newest, then its predecessors, then those withdrawn in favour of any of them. */
    public List<List<ClusterServiceVersion>> chains() {
        Set<String> replaced = csvs().stream()
                .flatMap(csv -> predecessors(csv).stream())
                .map(Resource::name)
                .collect(toSet());
        Set<String> taken = new HashSet<>();
        List<List<ClusterServiceVersion>> chains = new ArrayList<>();
        for (ClusterServiceVersion newest : csvs()) {
            if (!replaced.contains(newest.name())) {
                List<ClusterServiceVersion> chain = new ArrayList<>(List.of(newest));
                predecessors(newest).stream()
                        .filter(older -> taken.add(older.name()))
                        .forEach(chain::add);
                List.copyOf(chain).forEach(kept -> chain.addAll(withdrawnFor.getOrDefault(kept.name(), List.of())));
                chains.add(chain);
            }
        }
        return chains;
    }

    /** Nearest first. A replacement cycle is broken at its oldest CSV, because otherwise none of them could run. */
    List<ClusterServiceVersion> predecessors(ClusterServiceVersion start) {
        List<ClusterServiceVersion> chain = new ArrayList<>(List.of(start));
        for (var next = linked.get(start.spec().replaces());
                next != null;
                next = linked.get(next.spec().replaces())) {
            int seen = chain.stream().map(Resource::name).toList().indexOf(next.name());
            if (seen >= 0) {
                return chain.subList(1, chain.indexOf(Collections.min(chain.subList(seen, chain.size()), BY_AGE)) + 1);
            }
            chain.add(next);
        }
        return chain.subList(1, chain.size());
    }
}
