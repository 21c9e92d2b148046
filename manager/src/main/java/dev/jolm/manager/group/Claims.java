package dev.jolm.manager.group;

import static java.util.stream.Collectors.toSet;

import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Gvk;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Times;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.group.Admission;
import dev.jolm.planner.group.Claimant;
import dev.jolm.planner.group.Membership;
import dev.jolm.planner.group.ProvidedApis;
import dev.jolm.planner.group.Targets;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Keeps each OperatorGroup's list of provided APIs, so that no two overlapping groups provide the same kind. */
final class Claims {
    private final OlmCaches olm;
    private final Writer writer;
    private final Function<String, List<OperatorGroup>> groupsReaching;
    private final Function<String, List<OperatorGroup>> groupsListing;
    private final Function<String, List<ClusterServiceVersion>> csvsProviding;

    Claims(OlmCaches olm, Writer writer) {
        this.olm = olm;
        this.writer = writer;
        this.groupsReaching = olm.groups.index(Targets::reach);
        this.groupsListing = olm.groups.index(Claims::listedKinds);
        this.csvsProviding = olm.csvs.index(Claims::kinds);
    }

    /** Whether a change of a group can alter who may provide what. */
    static boolean differ(OperatorGroup before, OperatorGroup after) {
        return before.generation() != after.generation()
                || !before.status().equals(after.status())
                || !ProvidedApis.listed(before).equals(ProvidedApis.listed(after));
    }

    Membership check(ClusterServiceVersion csv) {
        Membership standing = peek(csv);
        if (standing instanceof Membership.Waiting
                || (standing instanceof Membership.Member member
                        && ProvidedApis.listed(member.group()).containsAll(ProvidedApis.of(csv)))) {
            return standing;
        }
        synchronized (this) {
            olm.groups.keysIn(csv.namespace()).forEach(this::settle);
            return peek(csv);
        }
    }

    Membership peek(ClusterServiceVersion csv) {
        return peek(csv, olm.groups.in(csv.namespace()));
    }

    Membership peek(ClusterServiceVersion csv, List<OperatorGroup> groups) {
        Membership admission = Admission.of(csv, groups);
        if (!(admission instanceof Membership.Member member)) {
            return admission;
        }
        List<Claimant> rivals = rivals(member.group(), kinds(csv));
        Claimant own = rivals.isEmpty() ? new Claimant(member.group(), List.of()) : claimant(member.group());
        return own.refusal(csv, rivals).map(Membership.class::cast).orElse(member);
    }

    /** Brings a group's list up to date. Deciding and writing are one step, so two groups never claim a kind at once. */
    synchronized void settle(Key key) {
        olm.groups.get(key).ifPresent(group -> {
            Claimant own = claimant(group);
            Set<String> kinds = own.installs().stream()
                    .flatMap(install -> kinds(install.csv()).stream())
                    .collect(toSet());
            Set<Gvk> wanted = own.claim(rivals(group, kinds));
            if (!wanted.equals(ProvidedApis.listed(group))) {
                writer.annotate(group, Map.of(Labels.PROVIDED_APIS, ProvidedApis.format(wanted)), List.of());
            }
        });
    }

    /** The CSVs, in this group or an overlapping one, that own a kind which it lists. */
    List<Key> contenders(OperatorGroup group) {
        Set<String> kinds = listedKinds(group);
        if (kinds.isEmpty()) {
            return List.of();
        }
        Stream<ClusterServiceVersion> candidates = group.isGlobal()
                ? kinds.stream().flatMap(kind -> csvsProviding.apply(kind).stream())
                : near(group)
                        .map(Resource::namespace)
                        .distinct()
                        .flatMap(namespace -> olm.csvs.in(namespace).stream())
                        .filter(csv -> !Collections.disjoint(kinds(csv), kinds));
        return candidates.map(Resource::key).distinct().toList();
    }

    private List<Claimant> rivals(OperatorGroup group, Set<String> kinds) {
        Stream<OperatorGroup> candidates =
                group.isGlobal() ? kinds.stream().flatMap(kind -> groupsListing.apply(kind).stream()) : near(group);
        Map<Key, OperatorGroup> others = new TreeMap<>();
        candidates
                .filter(other -> !other.namespace().equals(group.namespace()))
                .forEach(other -> others.put(other.key(), other));
        return others.values().stream()
                .filter(other -> Targets.overlap(group, other) && !Collections.disjoint(listedKinds(other), kinds))
                .map(this::claimant)
                .toList();
    }

    /** The groups that are global or share a namespace with this one. */
    private Stream<OperatorGroup> near(OperatorGroup group) {
        return Stream.concat(Stream.of(Targets.ALL), Targets.reach(group).stream())
                .flatMap(namespace -> groupsReaching.apply(namespace).stream());
    }

    private Claimant claimant(OperatorGroup group) {
        List<OperatorGroup> siblings = olm.groups.in(group.namespace());
        List<Subscription> subscriptions = olm.subscriptions.in(group.namespace());
        return new Claimant(
                group,
                olm.originals(group.namespace()).stream()
                        .map(csv -> new Claimant.Install(
                                csv,
                                Admission.of(csv, siblings) instanceof Membership.Member,
                                since(csv, subscriptions)))
                        .toList());
    }

    /** Each upgrade makes a new CSV, so its Subscription tells best how old an install is. */
    private static Instant since(ClusterServiceVersion csv, List<Subscription> subscriptions) {
        return Stream.<Resource>concat(
                        Stream.of(csv),
                        subscriptions.stream()
                                .filter(subscription -> subscription
                                        .text("/status/installedCSV")
                                        .equals(csv.name())))
                .flatMap(object -> Times.parse(object.text("/metadata/creationTimestamp")).stream())
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private static Set<String> listedKinds(OperatorGroup group) {
        return ProvidedApis.kinds(ProvidedApis.listed(group));
    }

    private static Set<String> kinds(ClusterServiceVersion csv) {
        return ProvidedApis.kinds(ProvidedApis.of(csv));
    }
}
