package dev.jolm.manager.v0.group;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Gvk;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.group.OperatorGroupMembershipChecks;
import dev.jolm.engine.group.ProvidedApiClaims;
import dev.jolm.engine.group.ProvidedApisAnnotation;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.KeyedLocks;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Maintains each OperatorGroup's provided APIs, so that overlapping OperatorGroups never provide the same kind. */
final class ProvidedApiTracker {
    private final OlmCaches olm;
    private final ObjectWriter writer;
    private final Function<String, List<OperatorGroup>> groupsReaching;
    private final Function<String, List<OperatorGroup>> groupsListing;
    private final Function<String, List<ClusterServiceVersion>> csvsProviding;

    private final KeyedLocks<ObjectKey> groupLocks = new KeyedLocks<>();
    private final Map<ObjectKey, Claim> unwritten = new ConcurrentHashMap<>();

    private record Claim(OperatorGroup group, Set<Gvk> apis) {
        boolean competesWith(Claim other) {
            return TargetNamespaceCalculator.overlap(group, other.group)
                    && !Collections.disjoint(
                            ProvidedApisAnnotation.kinds(apis), ProvidedApisAnnotation.kinds(other.apis));
        }
    }

    ProvidedApiTracker(OlmCaches olm, ObjectWriter writer) {
        this.olm = olm;
        this.writer = writer;
        this.groupsReaching = olm.groups.index(TargetNamespaceCalculator::withOwnNamespace);
        this.groupsListing = olm.groups.index(ProvidedApiTracker::listedKinds);
        this.csvsProviding = olm.csvs.index(ProvidedApiTracker::kinds);
    }

    /** Whether a change to an OperatorGroup can affect API ownership. */
    static boolean differ(OperatorGroup before, OperatorGroup after) {
        return before.generation() != after.generation()
                || !before.status().equals(after.status())
                || !ProvidedApisAnnotation.listed(before).equals(ProvidedApisAnnotation.listed(after));
    }

    OperatorGroupMembership check(ClusterServiceVersion csv) {
        OperatorGroupMembership standing = peek(csv);
        if (standing instanceof OperatorGroupMembership.Waiting
                || (standing instanceof OperatorGroupMembership.Member member
                        && ProvidedApisAnnotation.listed(member.group()).containsAll(ProvidedApisAnnotation.of(csv)))) {
            return standing;
        }
        try {
            olm.groups.keysIn(csv.namespace()).forEach(this::sync);
        } catch (ApiException e) {
            // A running operator made its claim earlier, and the OperatorGroup's reconciler keeps restoring it.
            if (!e.isContested() || !CsvPhaseHistory.hasStarted(csv)) {
                throw e;
            }
        }
        return peek(csv);
    }

    OperatorGroupMembership peek(ClusterServiceVersion csv) {
        return peek(csv, olm.groups.in(csv.namespace()));
    }

    OperatorGroupMembership peek(ClusterServiceVersion csv, List<OperatorGroup> groups) {
        OperatorGroupMembership admission = OperatorGroupMembershipChecks.of(csv, groups);
        if (!(admission instanceof OperatorGroupMembership.Member member)) {
            return admission;
        }
        List<ProvidedApiClaims> rivals = competingClaims(member.group(), kinds(csv));
        ProvidedApiClaims own =
                rivals.isEmpty() ? new ProvidedApiClaims(member.group(), List.of()) : claimsOf(member.group());
        return own.findConflict(csv, rivals)
                .map(OperatorGroupMembership.class::cast)
                .orElse(member);
    }

    /** Updates an OperatorGroup's provided APIs. */
    void sync(ObjectKey key) {
        groupLocks.run(
                key,
                () -> decide(key).ifPresent(claim -> {
                    try {
                        writer.annotate(
                                claim.group,
                                Map.of(Labels.PROVIDED_APIS, ProvidedApisAnnotation.format(claim.apis)),
                                List.of());
                    } finally {
                        unwritten.remove(key);
                    }
                }));
    }

    /**
     * Two OperatorGroups must not claim a kind at once. The write happens outside this lock, because a webhook can make
     * it hang, so a claim that competes with an unwritten one is retried.
     */
    private synchronized Optional<Claim> decide(ObjectKey key) {
        // Read before the caches, which get a claim before it is removed from here.
        List<Claim> inFlight = List.copyOf(unwritten.values());
        return olm.groups.get(key).flatMap(group -> {
            ProvidedApiClaims own = claimsOf(group);
            Set<String> kinds = own.installs().stream()
                    .flatMap(install -> kinds(install.csv()).stream())
                    .collect(toSet());
            var claim = new Claim(group, own.claim(competingClaims(group, kinds)));
            if (claim.apis.equals(ProvidedApisAnnotation.listed(group))) {
                return Optional.empty();
            }
            inFlight.stream().filter(claim::competesWith).findFirst().ifPresent(other -> {
                throw ApiException.conflict(other.group.describe() + " is claiming the same APIs");
            });
            unwritten.put(key, claim);
            return Optional.of(claim);
        });
    }

    /** The CSVs in this or an overlapping OperatorGroup that own one of its provided APIs. */
    List<ObjectKey> competingCsvs(OperatorGroup group) {
        Set<String> kinds = listedKinds(group);
        if (kinds.isEmpty()) {
            return List.of();
        }
        Stream<ClusterServiceVersion> candidates = group.isGlobal()
                ? kinds.stream().flatMap(kind -> csvsProviding.apply(kind).stream())
                : overlapping(group)
                        .map(Resource::namespace)
                        .distinct()
                        .flatMap(namespace -> olm.csvs.in(namespace).stream())
                        .filter(csv -> !Collections.disjoint(kinds(csv), kinds));
        return candidates.map(Resource::key).distinct().toList();
    }

    private List<ProvidedApiClaims> competingClaims(OperatorGroup group, Set<String> kinds) {
        Stream<OperatorGroup> candidates = group.isGlobal()
                ? kinds.stream().flatMap(kind -> groupsListing.apply(kind).stream())
                : overlapping(group);
        Map<ObjectKey, OperatorGroup> others = new TreeMap<>();
        candidates
                .filter(other -> !other.namespace().equals(group.namespace()))
                .forEach(other -> others.put(other.key(), other));
        return others.values().stream()
                .filter(other -> TargetNamespaceCalculator.overlap(group, other)
                        && !Collections.disjoint(listedKinds(other), kinds))
                .map(this::claimsOf)
                .toList();
    }

    /** The OperatorGroups that are global or share a namespace with this one. */
    private Stream<OperatorGroup> overlapping(OperatorGroup group) {
        return Stream.concat(
                        Stream.of(TargetNamespaceCalculator.ALL),
                        TargetNamespaceCalculator.withOwnNamespace(group).stream())
                .flatMap(namespace -> groupsReaching.apply(namespace).stream());
    }

    private ProvidedApiClaims claimsOf(OperatorGroup group) {
        List<OperatorGroup> siblings = olm.groups.in(group.namespace());
        List<Subscription> subscriptions = olm.subscriptions.in(group.namespace());
        return new ProvidedApiClaims(
                group,
                olm.originals(group.namespace()).stream()
                        .map(csv -> new ProvidedApiClaims.Install(
                                csv,
                                OperatorGroupMembershipChecks.of(csv, siblings)
                                        instanceof OperatorGroupMembership.Member,
                                installTime(csv, subscriptions)))
                        .toList());
    }

    /** Each upgrade creates a new CSV, so the Subscription is the best measure of an install's age. */
    private static Instant installTime(ClusterServiceVersion csv, List<Subscription> subscriptions) {
        return Stream.<Resource>concat(
                        Stream.of(csv),
                        subscriptions.stream()
                                .filter(subscription -> subscription
                                        .text("/status/installedCSV")
                                        .equals(csv.name())))
                .flatMap(object -> KubeTimeFormat.parse(object.text("/metadata/creationTimestamp")).stream())
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private static Set<String> listedKinds(OperatorGroup group) {
        return ProvidedApisAnnotation.kinds(ProvidedApisAnnotation.listed(group));
    }

    private static Set<String> kinds(ClusterServiceVersion csv) {
        return ProvidedApisAnnotation.kinds(ProvidedApisAnnotation.of(csv));
    }
}
