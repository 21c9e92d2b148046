package dev.jolm.client.install;

import static java.util.Comparator.comparing;

import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A Subscription, and the InstallPlans, CSVs and dependencies involved in a change to it. */
final class InstallObjectsSnapshot {
    static final List<ApiType> KINDS = List.of(Subscription.TYPE, InstallPlan.TYPE, ClusterServiceVersion.TYPE);

    private final ObjectKey subscription;
    private final String installedBefore;
    private final ListWatchMergeCache known = new ListWatchMergeCache();
    private final Map<String, InstallProgressEvent> reported = new HashMap<>();
    private final Set<String> earlierPlans = new HashSet<>();

    // Names are never removed, because InstallPlans are pruned and a Subscription's status drops the previous release.
    private final Set<String> plans = new HashSet<>();
    private final Set<String> releases = new HashSet<>();
    private final Set<String> succeeded = new HashSet<>();

    /** Reads the state before the change, so that steps that had already finished are not reported. */
    InstallObjectsSnapshot(KubeClient kube, ObjectKey subscription) {
        this.subscription = subscription;
        read(kube);
        all(InstallPlan.TYPE)
                .filter(plan -> InstallPlan.of(plan.json()).isComplete())
                .forEach(plan -> earlierPlans.add(plan.uid()));
        this.installedBefore =
                requested().map(found -> found.status().installedCSV()).orElse("");
        report(event -> {});
    }

    ListOptions selection() {
        return ListOptions.in(subscription.namespace()).labelled("!" + Labels.COPIED_FROM);
    }

    void read(KubeClient kube) {
        known.replaceAll(KINDS.stream()
                .flatMap(type -> kube.list(type, selection()).stream())
                .toList());
    }

    void put(KubeObject object) {
        known.put(object);
    }

    void remove(KubeObject object) {
        known.remove(object);
    }

    /** Reports each step that is new since the last call. */
    void report(Consumer<InstallProgressEvent> listener) {
        ownPlans().forEach(plan -> {
            plans.add(plan.name());
            releases.addAll(plan.spec().clusterServiceVersionNames());
        });
        subscriptions()
                .forEach(one -> releases.addAll(
                        List.of(one.status().currentCSV(), one.status().installedCSV())));
        csvs().filter(csv -> csv.isIn(CsvPhase.Succeeded)).forEach(csv -> succeeded.add(csv.name()));
        Stream.<Stream<? extends Resource>>of(subscriptions(), ownPlans(), csvs())
                .flatMap(objects -> objects)
                .forEach(object -> event(object)
                        .filter(event -> !event.equals(reported.put(object.describe(), event)))
                        .ifPresent(listener));
    }

    Optional<Subscription> requested() {
        return all(Subscription.TYPE)
                .filter(found -> found.key().equals(subscription))
                .findFirst()
                .map(found -> Subscription.of(found.json()));
    }

    /** Whether a release was seen to succeed, and is the Subscription's current one or was replaced by the next. */
    boolean hasRun(String release) {
        return succeeded.contains(release)
                && requested()
                        .filter(now ->
                                !now.status().installedCSV().equals(installedBefore) || installedBefore.equals(release))
                        .isPresent();
    }

    Optional<InstallPlan> waitingPlan() {
        return ownPlans()
                .filter(InstallPlan::awaitsApproval)
                .max(comparing(plan -> plan.spec().generation()));
    }

    /** Empty until the Subscription has been seen. */
    Optional<InstallProgress> progress() {
        return requested().map(any -> new InstallProgress(subscriptions().toList(), csvs().toList()));
    }

    private Stream<Subscription> subscriptions() {
        return Stream.concat(
                requested().stream(),
                all(Subscription.TYPE)
                        .filter(other -> !other.key().equals(subscription)
                                && other.annotation(Labels.GENERATED_BY)
                                        .filter(plans::contains)
                                        .isPresent())
                        .map(other -> Subscription.of(other.json())));
    }

    private Stream<InstallPlan> ownPlans() {
        String uid = requested().map(Resource::uid).orElse("");
        return all(InstallPlan.TYPE)
                .filter(plan -> !earlierPlans.contains(plan.uid())
                        && plan.owners().stream().anyMatch(owner -> owner.uid().equals(uid)))
                .map(plan -> InstallPlan.of(plan.json()));
    }

    private Stream<ClusterServiceVersion> csvs() {
        return all(ClusterServiceVersion.TYPE)
                .filter(csv -> releases.contains(csv.name()))
                .map(csv -> ClusterServiceVersion.of(csv.json()));
    }

    private Stream<KubeObject> all(ApiType type) {
        return known.stream().filter(object -> type.matches(object.gvk()));
    }

    private static Optional<InstallProgressEvent> event(Resource object) {
        if (object instanceof Subscription subscribed) {
            OperatorHealth health = OperatorHealth.afterChange(subscribed, List.of());
            return Optional.of(new InstallProgressEvent.SubscriptionChanged(
                    object.name(),
                    health.readiness(),
                    health.state().reason(),
                    health.state().message()));
        }
        String phase = object.text("/status/phase");
        if (phase.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                object instanceof InstallPlan plan
                        ? new InstallProgressEvent.PlanChanged(
                                object.name(), phase, plan.spec().clusterServiceVersionNames())
                        : new InstallProgressEvent.ReleaseChanged(object.name(), phase));
    }
}
