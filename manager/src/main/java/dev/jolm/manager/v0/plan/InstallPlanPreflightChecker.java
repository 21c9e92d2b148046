package dev.jolm.manager.v0.plan;

import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ParallelRequestRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.v0.bundle.BundleObjectInstaller;
import dev.jolm.manager.v0.group.OperatorGroupMembershipResolver;
import dev.jolm.manager.v0.install.InvalidBundleStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds everything that would block the pending steps of an InstallPlan, without writing. */
public final class InstallPlanPreflightChecker {
    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final BundleObjectInstaller objects;
    private final OperatorGroupMembershipResolver members;
    private final InvalidBundleStore invalidBundles;
    private final ImageRewrites clusterRewrites;

    /** An InstallPlan, which need not exist in the cluster, with its rendered releases. */
    public record RenderedPlan(InstallPlan plan, List<RenderedRelease> releases) {}

    private record Task(
            Consumer<PreflightFindingCollector> action, PreflightFindingCollector check, BundleRef bundle) {}

    public InstallPlanPreflightChecker(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            BundleObjectInstaller objects,
            OperatorGroupMembershipResolver members,
            InvalidBundleStore invalidBundles,
            ImageRewrites clusterRewrites) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.objects = objects;
        this.members = members;
        this.invalidBundles = invalidBundles;
        this.clusterRewrites = clusterRewrites;
    }

    /**
     * Checks the InstallPlans of an upgrade in order, each against what the earlier ones would have written, and stops
     * at the first that would fail. The OperatorGroup and Subscriptions need not exist.
     */
    public List<PreflightResult> run(List<RenderedPlan> plans, OperatorGroup group, List<Subscription> subscriptions) {
        List<PreflightResult> results = new ArrayList<>();
        var earlier = new InstallPlanExecutionContext.EarlierSteps();
        for (RenderedPlan next : plans) {
            PreflightResult result = run(contextOf(
                    next.plan, group, subscriptions, next.releases, new InstallPlanStepTracker(next.plan), earlier));
            results.add(result);
            if (!result.findings().isEmpty()) {
                break;
            }
            earlier.add(next.releases, result.crds());
        }
        return results;
    }

    InstallPlanExecutionContext contextOf(
            InstallPlan plan,
            OperatorGroup group,
            List<Subscription> subscriptions,
            List<RenderedRelease> releases,
            InstallPlanStepTracker progress,
            InstallPlanExecutionContext.EarlierSteps earlier) {
        return new InstallPlanExecutionContext(
                olm,
                builtIn,
                cacheRegistry,
                kube,
                writer,
                objects,
                plan,
                group,
                subscriptions,
                releases,
                progress,
                earlier);
    }

    PreflightResult run(InstallPlanExecutionContext context) {
        List<Task> tasks = new ArrayList<>();
        try {
            context.releases()
                    .forEach(planned -> checksOf(context, planned)
                            .forEach(action -> tasks.add(new Task(
                                    action,
                                    new PreflightFindingCollector(context, planned.name()),
                                    planned.release().bundle()))));
        } catch (InstallPlanStoppedException e) {
            return new PreflightResult(List.of(e.finding()), List.of());
        }
        ParallelRequestRunner.forEach(tasks, task -> task.action.accept(task.check));
        // A converted bundle is not what was published.
        tasks.stream()
                .filter(task -> !task.bundle.convert())
                .forEach(task -> task.check
                        .defect()
                        .ifPresent(defect ->
                                invalidBundles.add(context.group().namespace(), task.bundle, defect.message())));
        return new PreflightResult(
                InstallPlanProblem.merged(tasks.stream()
                        .flatMap(task -> task.check.findings().stream())
                        .toList()),
                tasks.stream().flatMap(task -> task.check.crds().stream()).toList());
    }

    private List<Consumer<PreflightFindingCollector>> checksOf(
            InstallPlanExecutionContext context, RenderedRelease planned) {
        Optional<InstallPlanProblem> denied =
                objects.tenancy().rejection(planned.release().bundle(), context.group());
        if (denied.isPresent()) {
            return List.of(check -> check.add(denied.get()));
        }
        Map<String, InstallPlanProblem> deniedCrds = deniedCrds(planned, context.group());
        List<Consumer<PreflightFindingCollector>> checks = new ArrayList<>();
        checks.add(check -> {
            deniedCrds.values().forEach(check::add);
            planned.unsupported().forEach(finding -> {
                // A removed API can be converted.
                if (finding.reason() == InstallPlanProblem.Reason.UnsupportedResource) {
                    check.addDefect(finding);
                } else {
                    check.add(finding);
                }
            });
        });
        InstallPlanStepTracker progress = context.progress();
        if (progress.isDue(planned, planned.csv())
                && olm.csvs.get(planned.csv().key()).isEmpty()) {
            checks.add(check -> new CsvPreflightChecker(context, members, clusterRewrites, planned, check).run());
        }
        planned.bundle().bundleObjects().stream()
                .filter(object -> progress.isDue(planned, object))
                .filter(object -> !object.isCrd() || !deniedCrds.containsKey(object.name()))
                .forEach(object ->
                        checks.add(check -> new BundleObjectPreflightChecker(context, planned, object, check).run()));
        planned.subscription(context.plan().key())
                .filter(subscription -> progress.isDue(planned, subscription))
                .ifPresent(subscription -> checks.add(check -> check.dryRun(
                        subscription,
                        () -> context.writer().dryRunCreate(subscription.json()),
                        ApiException::isConflict)));
        return checks;
    }

    /**
     * The CRDs that this namespace may not write. They are not checked further, because findings about a CRD quote
     * objects from every namespace.
     */
    private Map<String, InstallPlanProblem> deniedCrds(RenderedRelease planned, OperatorGroup group) {
        Map<String, InstallPlanProblem> denied = new LinkedHashMap<>();
        Stream.concat(
                        planned.crds().stream().map(BundleObject::name),
                        planned.csv().spec().ownedCrds().stream().map(CsvSpec.CrdDescription::name))
                .distinct()
                .forEach(crd -> objects.tenancy()
                        .crdRejection(planned.csv(), crd, group)
                        .ifPresent(finding -> denied.put(crd, finding)));
        return denied;
    }
}
