package dev.jolm.manager.plan;

import dev.jolm.kube.write.Writer;
import dev.jolm.manager.bundle.BundleObjects;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.group.Members;
import dev.jolm.model.Crd;
import dev.jolm.model.Gvk;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.Steps;
import java.util.List;
import java.util.stream.Stream;

/** What one attempt at a plan works with. */
record Attempt(
        Cluster cluster,
        BundleObjects objects,
        Members members,
        InstallPlan plan,
        OperatorGroup group,
        List<Subscription> subscriptions,
        List<Planned> releases,
        Progress progress,
        EarlierSteps earlierSteps) {
    Writer writer() {
        return cluster.writer().impersonating(group.serviceAccount());
    }

    /** The Subscriptions that the plan is for. */
    static List<Subscription> subscriptionsOf(InstallPlan plan, Cluster cluster) {
        return plan.owners().stream()
                .flatMap(owner -> cluster
                        .subscriptions
                        .get(plan.namespace(), owner.name())
                        .filter(found -> found.uid().equals(owner.uid()))
                        .stream())
                .toList();
    }

    /** Whether the Subscriptions, as they are now, still ask for what a plan installs. */
    static boolean isWanted(InstallPlan plan, Cluster cluster) {
        List<Subscription> subscriptions = cluster.subscriptions.in(plan.namespace());
        return subscriptionsOf(plan, cluster).stream().anyMatch(owner -> !owner.isDeleting())
                && Steps.releases(plan.status()).stream()
                        .allMatch(release ->
                                release.dependency() || subscriptions.stream().anyMatch(release::isFor));
    }

    /** Whether one of the CRDs or APIServices of the plan, or of an earlier step, will serve an API. */
    boolean provides(Gvk api) {
        return Stream.concat(releases.stream().map(Planned::csv), earlierSteps.csvs().stream())
                        .anyMatch(csv -> csv.providedApis().contains(api))
                || releases.stream()
                        .flatMap(planned -> planned.crds().stream())
                        .anyMatch(crd -> Crd.of(crd).serves(api));
    }
}
