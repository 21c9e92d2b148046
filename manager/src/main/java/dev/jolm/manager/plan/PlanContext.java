package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.bundle.BundleObjectInstaller;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.install.Applier;
import dev.jolm.manager.install.Rejection;
import dev.jolm.model.Crd;
import dev.jolm.model.Gvk;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.PlannedRelease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one attempt at a plan works with. */
record PlanContext(
        Cluster cluster,
        BundleObjectInstaller objects,

        InstallPlan plan,
        OperatorGroup group,
        List<Subscription> subscriptions,
        List<PlannedRelease> releases,
        StepProgress progress,
        EarlierSteps earlierSteps) {
    /** What the earlier InstallPlans of a previewed upgrade would have written by the time that a later one is checked. */
    static final class EarlierSteps {
        private final Map<String, Crd> crds = new HashMap<>();
        private final List<ClusterServiceVersion> csvs = new ArrayList<>();

        void add(List<PlannedRelease> releases, List<CrdOutcome> changes) {
            releases.forEach(planned -> csvs.add(planned.csv()));
            changes.forEach(change -> change.write()
                    .ifPresent(write -> crds.put(change.bundleObject().name(), write.outcome(change.live()))));
        }

        Optional<Crd> crd(String name) {
            return Optional.ofNullable(crds.get(name));
        }

        List<ClusterServiceVersion> csvs() {
            return csvs;
        }
    }

    Writer writer() {
        return cluster.writer().impersonating(group.serviceAccount());
    }

    Applier applier() {
        return new Applier(writer());
    }

    /** What an error of the API server means for the plan. A transient one is thrown again, and ends the attempt. */
    Finding rejected(ApiException error, Resource object, String release) {
        if (Rejection.isTransient(error)) {
            throw error;
        }
        return Rejection.finding(error, object, release, group);
    }

    /** Whether one of the CRDs or APIServices of the plan, or of an earlier step, will serve an API. */
    boolean provides(Gvk api) {
        return Stream.concat(releases.stream().map(PlannedRelease::csv), earlierSteps.csvs().stream())
                        .anyMatch(csv -> csv.providedApis().contains(api))
                || releases.stream()
                        .flatMap(planned -> planned.crds().stream())
                        .anyMatch(crd -> Crd.of(crd).serves(api));
    }
}
