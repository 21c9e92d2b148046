package dev.jolm.manager.v0.plan;

import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.v0.bundle.BundleObjectInstaller;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import dev.jolm.manager.v0.install.ObjectApplier;
import dev.jolm.manager.v0.install.RejectedWriteExplanation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The inputs of one attempt to check or run an InstallPlan. */
record InstallPlanExecutionContext(
        OlmCaches olm,
        KubernetesKindCaches builtIn,
        CacheRegistry cacheRegistry,
        KubeClient kube,
        ObjectWriter managerWriter,
        BundleObjectInstaller objects,

        InstallPlan plan,
        OperatorGroup group,
        List<Subscription> subscriptions,
        List<RenderedRelease> releases,
        InstallPlanStepTracker progress,
        EarlierSteps earlierSteps) {
    /** In the preview of a multi-step upgrade, the CRDs and CSVs that the earlier InstallPlans would have written. */
    static final class EarlierSteps {
        private final Map<String, Crd> crds = new HashMap<>();
        private final List<ClusterServiceVersion> csvs = new ArrayList<>();

        void add(List<RenderedRelease> releases, List<CrdWriteCheckResult> changes) {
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

    /** A writer that impersonates the OperatorGroup's ServiceAccount, if it has one. */
    ObjectWriter writer() {
        return managerWriter.impersonating(group.serviceAccount());
    }

    ObjectApplier applier() {
        return new ObjectApplier(writer());
    }

    /** Converts an API error to a finding. A transient error is rethrown, which ends the attempt. */
    InstallPlanProblem rejected(ApiException error, Resource object, String release) {
        if (RejectedWriteExplanation.isTransient(error)) {
            throw error;
        }
        return RejectedWriteExplanation.finding(error, object, release, group);
    }

    /** Whether a CRD or APIService of this plan or an earlier step will serve the API. */
    boolean provides(Gvk api) {
        return Stream.concat(releases.stream().map(RenderedRelease::csv), earlierSteps.csvs().stream())
                        .anyMatch(csv -> csv.providedApis().contains(api))
                || releases.stream()
                        .flatMap(planned -> planned.crds().stream())
                        .anyMatch(crd -> Crd.of(crd).serves(api));
    }
}
