package dev.jolm.client.troubleshoot;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import dev.jolm.client.troubleshoot.TroubleshootingReport.State;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks each object of one operator, and picks the root cause. */
final class OperatorRootCauseFinder {
    private final PermissionTolerantReader reader;
    private final OperatorToTroubleshoot troubleshootingTarget;

    OperatorRootCauseFinder(PermissionTolerantReader reader, OperatorToTroubleshoot troubleshootingTarget) {
        this.reader = reader;
        this.troubleshootingTarget = troubleshootingTarget;
    }

    /** @param listing the reader that found the operator */
    TroubleshootingReport explain(PermissionTolerantReader listing) {
        Optional<SubscriptionTroubleshooter> subscribed =
                troubleshootingTarget.subscription().map(found -> new SubscriptionTroubleshooter(reader, found));
        List<ObjectCheckResult> subscription = subscribed.map(SubscriptionTroubleshooter::subscription).stream()
                .toList();
        List<ObjectCheckResult> catalog =
                subscribed.map(SubscriptionTroubleshooter::catalog).stream().toList();
        List<ObjectCheckResult> group = List.of(group());
        var release = new CsvTroubleshooter(reader, troubleshootingTarget);
        List<ObjectCheckResult> plan = subscribed.flatMap(found -> found.plan(release.isRunning())).stream()
                .toList();
        List<ObjectCheckResult> csv = release.csv().stream().toList();
        List<ObjectCheckResult> workloads = release.workloads();

        // An installed operator keeps running without its catalog, so the catalog ranks low, and is ignored if the
        // Subscription is Ready.
        Stream<ObjectCheckResult> deepestFirst =
                subscribed.filter(SubscriptionTroubleshooter::isReady).isPresent()
                        ? join(group, workloads, csv)
                        : release.exists()
                                ? join(group, workloads, plan, csv, catalog, subscription)
                                : join(catalog, group, subscription, plan);
        Optional<RootCause> cause = deepestFirst
                .flatMap(check -> check.cause().stream())
                .findFirst()
                .or(() -> subscribed.flatMap(found -> found.remainingProblem(release)));
        Stream<String> notes = Stream.concat(subscribed.stream().flatMap(found -> found.notes(cause)), release.notes());
        return new TroubleshootingReport(
                troubleshootingTarget.key().namespace(),
                troubleshootingTarget.key().name(),
                cause.isEmpty(),
                join(subscription, catalog, group, plan, csv, workloads)
                        .map(ObjectCheckResult::link)
                        .toList(),
                cause.orElse(null),
                Stream.concat(notes, Stream.concat(listing.notes().stream(), reader.notes().stream()))
                        .distinct()
                        .toList(),
                Stream.concat(listing.denied().stream(), reader.denied().stream())
                        .collect(Collectors.toSet()));
    }

    private ObjectCheckResult group() {
        String namespace = troubleshootingTarget.key().namespace();
        return reader.list(OperatorGroup.TYPE, ListOptions.in(namespace))
                .map(found -> group(
                        namespace,
                        found.stream()
                                .map(group -> OperatorGroup.of(group.json()))
                                .toList()))
                .orElseGet(() -> ObjectCheckResult.hidden(OperatorGroup.TYPE, ""));
    }

    private static ObjectCheckResult group(String namespace, List<OperatorGroup> groups) {
        String names = groups.stream().map(Resource::name).collect(joining(", "));
        if (groups.isEmpty()) {
            return ObjectCheckResult.of(OperatorGroup.TYPE, "", State.Failed, "none exists")
                    .because(
                            OperatorGroupFailureReason.NoOperatorGroup.name(),
                            "namespace " + namespace
                                    + " has no OperatorGroup, so its operators have no target namespaces",
                            "create one there, with spec.targetNamespaces: [" + namespace
                                    + "] to target this namespace, or with no spec to target all namespaces");
        }
        if (groups.size() > 1) {
            return ObjectCheckResult.of(OperatorGroup.TYPE, names, State.Failed, "there are " + groups.size())
                    .because(
                            OperatorGroupFailureReason.TooManyOperatorGroups.name(),
                            "namespace " + namespace + " has " + groups.size() + " OperatorGroups (" + names
                                    + "), but only one is allowed",
                            "delete all but one: kubectl -n " + namespace + " delete operatorgroup NAME");
        }
        if (OperatorGroupLookupResult.of(namespace, groups) instanceof OperatorGroupLookupResult.Unusable unusable) {
            return unusable.reason().equals(OperatorGroupLookupResult.NOT_READY)
                    ? ObjectCheckResult.of(
                            OperatorGroup.TYPE, names, State.Waiting, "its status does not reflect its spec yet")
                    : ObjectCheckResult.of(OperatorGroup.TYPE, names, State.Failed, unusable.reason())
                            .because(unusable.reason(), unusable.message(), "");
        }
        OperatorGroup group = groups.get(0);
        return ObjectCheckResult.of(
                OperatorGroup.TYPE,
                names,
                State.OK,
                "serves "
                        + (group.isGlobal()
                                ? "all namespaces"
                                : UntrustedTextFormatter.list(group.status().namespaces(), 3)));
    }

    @SafeVarargs
    private static Stream<ObjectCheckResult> join(List<ObjectCheckResult>... parts) {
        List<ObjectCheckResult> all = new ArrayList<>();
        for (List<ObjectCheckResult> part : parts) {
            all.addAll(part);
        }
        return all.stream();
    }
}
