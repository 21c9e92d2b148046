package dev.jolm.planner.group;

import static java.util.stream.Collectors.toSet;

import dev.jolm.model.Gvk;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Text;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An OperatorGroup as it contends with overlapping groups for APIs.
 *
 * @param installs the original CSVs of its namespace
 */
public record Claimant(OperatorGroup group, List<Install> installs) {
    private static final int APIS_SHOWN = 5;

    /**
     * One of those CSVs.
     *
     * @param admitted whether it passes the other group checks
     * @param since when the operator was first installed
     */
    public record Install(ClusterServiceVersion csv, boolean admitted, Instant since) {}

    /** Why an admitted CSV of this group may not provide its APIs, if it may not. */
    public Optional<Membership.Refused> refusal(ClusterServiceVersion csv, List<Claimant> rivals) {
        Set<Gvk> unlisted = new HashSet<>(ProvidedApis.of(csv));
        unlisted.removeAll(ProvidedApis.listed(group));
        for (Claimant rival : rivals) {
            List<String> lost = lostTo(rival, csv);
            if (!lost.isEmpty()) {
                GroupReason reason = isStatic() && unlisted.isEmpty()
                        ? GroupReason.CannotModifyStaticOperatorGroupProvidedAPIs
                        : GroupReason.InterOperatorGroupOwnerConflict;
                return refuse(
                        reason,
                        rival.group.describe() + " provides " + Text.list(lost, APIS_SHOWN)
                                + " to some of the same namespaces; " + rival.wayToYield()
                                + ", or change the groups' targets so that they share no namespace, their own included",
                        Optional.of(rival.group.key()));
            }
        }
        if (isStatic() && !unlisted.isEmpty()) {
            return refuse(
                    GroupReason.CannotModifyStaticOperatorGroupProvidedAPIs,
                    group.describe() + " has staticProvidedAPIs and does not list " + ProvidedApis.format(unlisted)
                            + "; add that to its annotation " + Labels.PROVIDED_APIS
                            + ", or turn staticProvidedAPIs off",
                    Optional.empty());
        }
        return Optional.empty();
    }

    /** What the group should list. A CSV that is not admitted claims nothing new, but keeps what it has, as it may be running. */
    public Set<Gvk> claim(List<Claimant> rivals) {
        Set<Gvk> listed = ProvidedApis.listed(group);
        if (isStatic()) {
            return listed;
        }
        return installs.stream()
                .filter(install -> rivals.stream()
                        .allMatch(rival -> lostTo(rival, install.csv).isEmpty()))
                .flatMap(install ->
                        ProvidedApis.of(install.csv).stream().filter(api -> install.admitted || listed.contains(api)))
                .collect(toSet());
    }

    private List<String> lostTo(Claimant rival, ClusterServiceVersion csv) {
        Set<String> ours = ProvidedApis.kinds(ProvidedApis.listed(group));
        Set<String> theirs = ProvidedApis.kinds(ProvidedApis.listed(rival.group));
        return ProvidedApis.kinds(ProvidedApis.of(csv)).stream()
                .filter(kind -> theirs.contains(kind)
                        && (!ours.contains(kind) || precedence(kind).compare(rival, this) < 0))
                .sorted()
                .toList();
    }

    /**
     * Among groups that all list a kind: static ones, which cannot give it up, and then those whose operator runs. Of these,
     * the one whose targets changed last has caused the overlap and yields, so that no tenant can stop another's operator.
     */
    private static Comparator<Claimant> precedence(String kind) {
        return Comparator.<Claimant, Boolean>comparing(claimant -> !claimant.isStatic())
                .thenComparing(claimant -> !claimant.isStatic() && !claimant.runs(kind))
                .thenComparing(claimant ->
                        claimant.isStatic() ? "" : claimant.group.status().lastUpdated())
                .thenComparing(claimant -> claimant.isStatic() ? Instant.MIN : claimant.providesSince(kind))
                .thenComparing(claimant -> claimant.group.text("/metadata/creationTimestamp"))
                .thenComparing(claimant -> claimant.group.key());
    }

    /** A CSV that has lost does not, even if someone writes its APIs into the annotation again. */
    private boolean runs(String kind) {
        return providers(kind)
                .anyMatch(install -> !GroupReason.includes(install.csv.status().reason()));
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
                        && ProvidedApis.kinds(ProvidedApis.of(install.csv)).contains(kind));
    }

    private String wayToYield() {
        return isStatic()
                ? "take that out of its annotation " + Labels.PROVIDED_APIS
                : "uninstall one of the two operators";
    }

    private boolean isStatic() {
        return group.spec().staticProvidedAPIs();
    }

    private Optional<Membership.Refused> refuse(GroupReason reason, String message, Optional<Key> rival) {
        return Optional.of(new Membership.Refused(reason, message, true, Membership.annotations(group), rival));
    }
}
