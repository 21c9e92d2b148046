package dev.jolm.engine.group;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Gvk;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An OperatorGroup's claims to provided APIs, which may conflict with those of overlapping OperatorGroups.
 *
 * @param installs the original CSVs in its namespace
 */
public record ProvidedApiClaims(OperatorGroup group, List<Install> installs) {
    private static final int APIS_SHOWN = 5;

    /**
     * An original CSV in the OperatorGroup's namespace.
     *
     * @param admitted whether it passes the other OperatorGroup checks
     * @param since when the operator was first installed
     */
    public record Install(ClusterServiceVersion csv, boolean admitted, Instant since) {}

    /** Why an admitted CSV may not provide its APIs; empty if it may. */
    public Optional<OperatorGroupMembership.Rejected> findConflict(
            ClusterServiceVersion csv, List<ProvidedApiClaims> overlapping) {
        Set<Gvk> unlisted = new HashSet<>(ProvidedApisAnnotation.of(csv));
        unlisted.removeAll(ProvidedApisAnnotation.listed(group));
        for (ProvidedApiClaims other : overlapping) {
            List<String> lost = lostTo(other, csv);
            if (!lost.isEmpty()) {
                OperatorGroupFailureReason reason = isStatic() && unlisted.isEmpty()
                        ? OperatorGroupFailureReason.CannotModifyStaticOperatorGroupProvidedAPIs
                        : OperatorGroupFailureReason.InterOperatorGroupOwnerConflict;
                return reject(
                        reason,
                        other.group.describe() + " provides " + UntrustedTextFormatter.list(lost, APIS_SHOWN)
                                + " to some of the same namespaces; " + other.conflictRemedy()
                                + ", or change the OperatorGroups so that their target namespaces and own namespaces do not overlap",
                        Optional.of(other.group.key()));
            }
        }
        if (isStatic() && !unlisted.isEmpty()) {
            return reject(
                    OperatorGroupFailureReason.CannotModifyStaticOperatorGroupProvidedAPIs,
                    group.describe() + " has staticProvidedAPIs and does not list "
                            + ProvidedApisAnnotation.format(unlisted)
                            + "; add the missing APIs to its annotation " + Labels.PROVIDED_APIS
                            + ", or set spec.staticProvidedAPIs to false",
                    Optional.empty());
        }
        return Optional.empty();
    }

    /**
     * The APIs that the OperatorGroup should list. A CSV that is not admitted claims no new APIs, but keeps its
     * existing ones because it may be running.
     */
    public Set<Gvk> claim(List<ProvidedApiClaims> overlapping) {
        Set<Gvk> listed = ProvidedApisAnnotation.listed(group);
        if (isStatic()) {
            return listed;
        }
        return installs.stream()
                .filter(install -> overlapping.stream()
                        .allMatch(other -> lostTo(other, install.csv).isEmpty()))
                .flatMap(install -> ProvidedApisAnnotation.of(install.csv).stream()
                        .filter(api -> install.admitted || listed.contains(api)))
                .collect(toSet());
    }

    private List<String> lostTo(ProvidedApiClaims other, ClusterServiceVersion csv) {
        Set<String> ours = ProvidedApisAnnotation.kinds(ProvidedApisAnnotation.listed(group));
        Set<String> theirs = ProvidedApisAnnotation.kinds(ProvidedApisAnnotation.listed(other.group));
        return ProvidedApisAnnotation.kinds(ProvidedApisAnnotation.of(csv)).stream()
                .filter(kind -> theirs.contains(kind)
                        && (!ours.contains(kind) || precedence(kind).compare(other, this) < 0))
                .sorted()
                .toList();
    }

    /**
     * Orders the OperatorGroups that list the same kind. Static ones come first, because they cannot give it up, then
     * those with a running operator. Among those, the one whose target namespaces changed last caused the overlap and
     * loses, so that no tenant can stop another tenant's operator.
     */
    private static Comparator<ProvidedApiClaims> precedence(String kind) {
        return Comparator.<ProvidedApiClaims, Boolean>comparing(apiClaims -> !apiClaims.isStatic())
                .thenComparing(apiClaims -> !apiClaims.isStatic() && !apiClaims.runs(kind))
                .thenComparing(apiClaims ->
                        apiClaims.isStatic() ? "" : apiClaims.group.status().lastUpdated())
                .thenComparing(apiClaims -> apiClaims.isStatic() ? Instant.MIN : apiClaims.providesSince(kind))
                .thenComparing(apiClaims -> apiClaims.group.text("/metadata/creationTimestamp"))
                .thenComparing(apiClaims -> apiClaims.group.key());
    }

    /** A CSV that lost a conflict does not count as running, even if its APIs are added to the annotation again. */
    private boolean runs(String kind) {
        return providers(kind)
                .anyMatch(install -> !OperatorGroupFailureReason.includes(
                        install.csv.status().reason()));
    }

    private Instant providesSince(String kind) {
        return providers(kind)
                .map(Install::since)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private Stream<Install> providers(String kind) {
        return installs.stream()
                .filter(install -> install.admitted
                        && ProvidedApisAnnotation.kinds(ProvidedApisAnnotation.of(install.csv))
                                .contains(kind));
    }

    private String conflictRemedy() {
        return isStatic()
                ? "remove those APIs from its annotation " + Labels.PROVIDED_APIS
                : "uninstall one of the two operators";
    }

    private boolean isStatic() {
        return group.spec().staticProvidedAPIs();
    }

    private Optional<OperatorGroupMembership.Rejected> reject(
            OperatorGroupFailureReason reason, String message, Optional<ObjectKey> other) {
        return Optional.of(new OperatorGroupMembership.Rejected(
                reason, message, true, OperatorGroupMembership.annotations(group), other));
    }
}
