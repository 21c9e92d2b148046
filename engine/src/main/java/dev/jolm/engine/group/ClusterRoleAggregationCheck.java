package dev.jolm.engine.group;

import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.engine.rbac.AccessLevel;
import dev.jolm.engine.selector.LabelSelector;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Whether the roles for an operator's APIs are in effect: they exist, and Kubernetes has copied their rules into
 * {@code admin}, {@code edit}, {@code view} and the OperatorGroup's roles.
 *
 * @param apiRoles the desired ClusterRoles for the APIs
 * @param groupRoles the desired ClusterRoles of the OperatorGroup
 * @param live looks up a ClusterRole by name
 */
public record ClusterRoleAggregationCheck(
        List<? extends Resource> apiRoles,
        List<? extends Resource> groupRoles,
        Function<String, Optional<? extends Resource>> live) {
    private static final String SELECTORS = "/aggregationRule/clusterRoleSelectors";

    /**
     * The ClusterRole that has to change next, and what it lacks.
     *
     * @param part the role whose rules it has to get, if that is what it lacks
     */
    public record PendingRole(String role, String message, Optional<Resource> part) {
        /** Whether a change to this ClusterRole is worth a new check. Much cheaper than that check. */
        public boolean mayBeSatisfiedBy(Resource changed) {
            return role.equals(changed.name())
                    && part.map(wanted -> hasRules(changed, wanted)).orElse(true);
        }
    }

    /** Whether a ClusterRole's aggregation rule selects another. */
    public static boolean selects(Resource whole, Resource part) {
        return selectorOf(List.of(whole)).test(part);
    }

    /** Matches the ClusterRoles that any of these select. Parses each selector once, as a role can have hundreds. */
    private static Predicate<Resource> selectorOf(Collection<Resource> wholes) {
        List<LabelSelector> selectors = wholes.stream()
                .flatMap(whole -> Json.items(whole.json().at(SELECTORS)))
                .map(LabelSelector::of)
                .toList();
        return part -> {
            Map<String, String> labels = part.labels();
            return selectors.stream().anyMatch(selector -> selector.matches(labels));
        };
    }

    /** Whether a desired role exists. One that belongs to an earlier CRD of the same name is about to be deleted. */
    public static boolean isWritten(Resource role, Optional<? extends Resource> live) {
        return live.filter(found ->
                        !found.isDeleting() && found.owners().containsAll(role.owners()) && hasRules(found, role))
                .isPresent();
    }

    /** Empty if the roles are in effect, as far as this cluster will ever put them in effect. */
    public Optional<PendingRole> pending() {
        return apiRoles.stream()
                .filter(role -> !isWritten(role, live.apply(role.name())))
                .findFirst()
                .map(ClusterRoleAggregationCheck::unwritten)
                .or(() -> groupRoles.stream()
                        .filter(this::lacksSelector)
                        .findFirst()
                        .map(ClusterRoleAggregationCheck::unwritten))
                .or(this::unaggregated);
    }

    private boolean lacksSelector(Resource groupRole) {
        List<Resource> found = find(Stream.of(groupRole.name())).toList();
        if (!found.isEmpty()
                && found.get(0).json().at(SELECTORS).equals(groupRole.json().at(SELECTORS))) {
            return false;
        }
        return apiRoles.stream()
                .anyMatch(selectorOf(List.of(groupRole)).and(selectorOf(found).negate()));
    }

    private Optional<PendingRole> unaggregated() {
        // In the order that rules flow, so that the first role that lacks them is named.
        List<Resource> standard = find(Stream.of(AccessLevel.VIEW, AccessLevel.EDIT, AccessLevel.ADMIN)
                        .map(AccessLevel::toString))
                .filter(role -> role.json().has("aggregationRule"))
                .toList();
        // These roles get all their rules by aggregation, so they are empty where no controller aggregates.
        if (!standard.isEmpty()
                && standard.stream().allMatch(role -> role.json().path("rules").isEmpty())) {
            return Optional.empty();
        }

        List<Resource> wholes = Stream.concat(
                        standard.stream(), find(groupRoles.stream().map(Resource::name)))
                .toList();
        return wholes.stream()
                .flatMap(whole -> apiRoles.stream()
                        .filter(aggregatedInto(whole, wholes))
                        .filter(part -> !hasRules(whole, part))
                        .limit(1)
                        .map(part -> new PendingRole(
                                whole.name(),
                                "Kubernetes has not aggregated ClusterRole " + part.name() + " into " + whole.name(),
                                Optional.of(part))))
                .findFirst();
    }

    /** Also through other roles, as {@code edit} gets its read access from {@code view}. */
    private static Predicate<Resource> aggregatedInto(Resource whole, List<Resource> intermediates) {
        return selectorOf(Stream.concat(Stream.of(whole), selectedBy(whole, intermediates).stream())
                .toList());
    }

    /** The candidates that a ClusterRole selects, directly or through other candidates. */
    public static Set<Resource> selectedBy(Resource whole, Collection<Resource> candidates) {
        Set<Resource> parts = new LinkedHashSet<>();
        Deque<Resource> open = new ArrayDeque<>(List.of(whole));
        while (!open.isEmpty()) {
            Resource next = open.remove();
            if (next.json().has("aggregationRule")) {
                candidates.stream()
                        .filter(selectorOf(List.of(next)).and(parts::add))
                        .forEach(open::add);
            }
        }
        return parts;
    }

    private Stream<Resource> find(Stream<String> names) {
        return names.flatMap(name -> live.apply(name).stream());
    }

    private static PendingRole unwritten(Resource role) {
        return new PendingRole(role.name(), "ClusterRole " + role.name() + " has not been written", Optional.empty());
    }

    private static boolean hasRules(Resource whole, Resource part) {
        return Json.items(part.json().path("rules"))
                .allMatch(rule -> Json.items(whole.json().path("rules")).anyMatch(rule::equals));
    }
}
