package dev.jolm.manager.subscription;

import static java.util.stream.Collectors.toSet;

import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The InstallPlans of one namespace during one round: which to keep, which to make, and which to delete. */
final class Plans {
    private static final int KEPT = 5;

    private final Cluster cluster;
    private final BundleStore store;
    private final String namespace;
    private final List<InstallPlan> plans;
    private final Set<String> inUse = new HashSet<>();
    private final List<InstallPlan> unpublished = new ArrayList<>();

    /** Make it before reading the CSVs: a plan that it sees as complete then has all its CSVs among them. */
    Plans(Cluster cluster, BundleStore store, String namespace) {
        this.cluster = cluster;
        this.store = store;
        this.namespace = namespace;
        this.plans = new ArrayList<>(cluster.plans.in(namespace).stream()
                .filter(plan -> !plan.isDeleting())
                .toList());
        plans.sort(Comparator.<InstallPlan>comparingLong(plan -> plan.spec().generation())
                .thenComparing(plan -> plan.text("/metadata/creationTimestamp"))
                .reversed());
    }

    /** Leaves a group's unfinished plan as it is, with its approval, while it cannot be told whether it is still right. */
    Optional<InstallPlan> keep(List<Subscription> members) {
        return use(unfinished(members).findFirst());
    }

    /** The plan that installs these releases, made if there is none; none if there is nothing to do. */
    Optional<InstallPlan> ensure(List<Subscription> members, List<Release> releases, Set<String> installed) {
        Optional<InstallPlan> existing = use(unfinished(members)
                .filter(plan ->
                        isRunning(plan) || (releases.isEmpty() && hasBegun(plan)) || covers(plan, releases, installed))
                .findFirst());
        existing.ifPresent(plan -> followApproval(plan, members));
        return existing.isPresent() || releases.isEmpty() ? existing : use(Optional.of(draft(members, releases)));
    }

    /** The newest plan that installs a release. */
    Optional<InstallPlan> installing(String csv) {
        return plans.stream()
                .filter(plan -> plan.spec().clusterServiceVersionNames().contains(csv))
                .findFirst();
    }

    boolean exists(String name) {
        return plans.stream().anyMatch(plan -> plan.name().equals(name));
    }

    /**
     * Gives new plans their steps, which sets them going. This comes after the Subscriptions' status names their
     * releases, so that a CSV finds its Subscription's config from the start.
     */
    void publish() {
        unpublished.forEach(
                plan -> cluster.writer().status(cluster.plans.get(plan.key()).orElse(plan), plan.status()));
    }

    /** Deletes unfinished plans that nothing needs any more, and finished ones beyond the newest few. */
    void prune() {
        Set<String> referenced = cluster.subscriptions.in(namespace).stream()
                .map(subscription -> subscription.text("/status/installPlanRef/name"))
                .collect(toSet());
        for (int age = 0; age < plans.size(); age++) {
            InstallPlan plan = plans.get(age);
            boolean needless = isComplete(plan)
                    ? age >= KEPT && !referenced.contains(plan.name())
                    : isGenerated(plan) && !inUse.contains(plan.name()) && !isRunning(plan);
            if (needless) {
                cluster.writer().delete(plan);
            }
        }
    }

    private InstallPlan draft(List<Subscription> members, List<Release> releases) {
        InstallPlan bare = plans.stream()
                .filter(plan -> plan.status().plan().isEmpty()
                        && plan.name()
                                .equals(PlanDrafts.name(
                                        members, releases, plan.spec().generation())))
                .findFirst()
                .orElseGet(() -> InstallPlan.of(cluster.writer()
                        .create(PlanDrafts.plan(members, releases, nextGeneration()))
                        .json()));
        var plan = new InstallPlan(
                bare.json(), bare.spec(), PlanDrafts.status(bare, releases, store::read, cluster.catalogSources::get));
        plans.remove(bare);
        plans.add(0, plan);
        unpublished.add(plan);
        return plan;
    }

    private long nextGeneration() {
        return 1
                + Stream.concat(
                                plans.stream().map(plan -> plan.spec().generation()),
                                cluster.subscriptions.in(namespace).stream()
                                        .flatMap(subscription -> Stream.ofNullable(
                                                subscription.status().installPlanGeneration())))
                        .reduce(0L, Math::max);
    }

    private void followApproval(InstallPlan plan, List<Subscription> members) {
        boolean manual = PlanDrafts.isManual(members);
        if (!hasBegun(plan) && manual != plan.spec().approval().equals(InstallPlan.MANUAL)) {
            cluster.writer()
                    .patch(
                            plan,
                            Json.object()
                                    .set(
                                            "spec",
                                            Json.object()
                                                    .put(
                                                            "approval",
                                                            manual ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC)
                                                    .put("approved", !manual)));
        }
    }

    private Stream<InstallPlan> unfinished(List<Subscription> members) {
        Set<String> uids = members.stream().map(Resource::uid).collect(toSet());
        return plans.stream()
                .filter(plan -> !isComplete(plan)
                        && !Steps.releases(plan.status()).isEmpty()
                        && plan.owners().stream().anyMatch(owner -> uids.contains(owner.uid())));
    }

    private Optional<InstallPlan> use(Optional<InstallPlan> plan) {
        plan.ifPresent(used -> inUse.add(used.name()));
        return plan;
    }

    /** Whether what the plan has still to install is exactly what is wanted. */
    private static boolean covers(InstallPlan plan, List<Release> wanted, Set<String> installed) {
        Function<Release, List<Object>> essence =
                release -> List.of(release.bundle(), release.channel(), release.replaces(), release.properties());
        return Steps.releases(plan.status()).stream()
                .filter(release -> !installed.contains(release.name()))
                .map(essence)
                .collect(toSet())
                .equals(wanted.stream().map(essence).collect(toSet()));
    }

    /** Such a plan ends or meets an obstacle within moments, and is not pulled from under its writes. */
    private static boolean isRunning(InstallPlan plan) {
        return plan.status().phase().equals(InstallPlan.INSTALLING)
                && plan.status().message().isEmpty()
                && !Steps.releases(plan.status()).isEmpty();
    }

    /** Such a plan is finished unless another takes its place, as the old release may not run on what it has written. */
    private static boolean hasBegun(InstallPlan plan) {
        return !plan.status().startTime().isEmpty();
    }

    private static boolean isComplete(InstallPlan plan) {
        return plan.status().phase().equals(InstallPlan.COMPLETE);
    }

    /** A plan that someone made by hand is left alone. */
    private static boolean isGenerated(InstallPlan plan) {
        return !Steps.releases(plan.status()).isEmpty()
                || plan.owners().stream().anyMatch(owner -> owner.kind().equals(Subscription.TYPE.kind()));
    }
}
