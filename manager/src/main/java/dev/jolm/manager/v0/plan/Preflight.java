package dev.jolm.manager.v0.plan;

import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ParallelRequests;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.v0.bundle.BundleObjectInstaller;
import dev.jolm.manager.v0.group.MembershipResolver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds, without writing anything, all that would stop the steps of an InstallPlan that have not run yet. */
public final class Preflight {
    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final BundleObjectInstaller objects;
    private final MembershipResolver members;

    /** A plan, which need not exist, with its releases. */
    public record RenderedPlan(InstallPlan plan, List<RenderedRelease> releases) {}

    private record Task(Consumer<PreflightCheck> action, PreflightCheck check) {}

    public Preflight(
            OlmCaches olm,
            BuiltInCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            BundleObjectInstaller objects,
            MembershipResolver members) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.objects = objects;
        this.members = members;
    }

    /**
     * Checks the plans of an upgrade, each against what those before it would have written, up to the first that would
     * fail. Their OperatorGroup and Subscriptions need not exist.
     */
    public List<PreflightResult> run(List<RenderedPlan> plans, OperatorGroup group, List<Subscription> subscriptions) {
        List<PreflightResult> results = new ArrayList<>();
        var earlier = new PlanContext.EarlierSteps();
        for (RenderedPlan next : plans) {
            PreflightResult result = run(
                    contextOf(next.plan, group, subscriptions, next.releases, new StepProgress(next.plan), earlier));
            results.add(result);
            if (!result.findings().isEmpty()) {
                break;
            }
            earlier.add(next.releases, result.crds());
        }
        return results;
    }

    PlanContext contextOf(
            InstallPlan plan,
            OperatorGroup group,
            List<Subscription> subscriptions,
            List<RenderedRelease> releases,
            StepProgress progress,
            PlanContext.EarlierSteps earlier) {
        return new PlanContext(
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

    PreflightResult run(PlanContext context) {
        List<Task> tasks = new ArrayList<>();
        try {
            context.releases()
                    .forEach(planned -> checksOf(context, planned)
                            .forEach(action ->
                                    tasks.add(new Task(action, new PreflightCheck(context, planned.name())))));
        } catch (PlanStoppedException e) {
            return new PreflightResult(List.of(e.finding()), List.of());
        }
        ParallelRequests.forEach(tasks, task -> task.action.accept(task.check));
        return new PreflightResult(
                PlanFinding.merged(tasks.stream()
                        .flatMap(task -> task.check.findings().stream())
                        .toList()),
                tasks.stream().flatMap(task -> task.check.crds().stream()).toList());
    }

    private List<Consumer<PreflightCheck>> checksOf(PlanContext context, RenderedRelease planned) {
        Optional<PlanFinding> barred =
                objects.tenancy().refusal(planned.release().bundle(), context.group());
        if (barred.isPresent()) {
            return List.of(check -> check.add(barred.get()));
        }
        Map<String, PlanFinding> barredCrds = barredCrds(planned, context.group());
        List<Consumer<PreflightCheck>> checks = new ArrayList<>();
        checks.add(check -> Stream.concat(barredCrds.values().stream(), planned.unsupported().stream())
                .forEach(check::add));
        StepProgress progress = context.progress();
        if (progress.isDue(planned, planned.csv())
                && olm.csvs.get(planned.csv().key()).isEmpty()) {
            checks.add(check -> new CsvPreflight(context, members, planned, check).run());
        }
        planned.bundle().bundleObjects().stream()
                .filter(object -> progress.isDue(planned, object))
                .filter(object -> !object.isCrd() || !barredCrds.containsKey(object.name()))
                .forEach(object -> checks.add(check -> new ObjectPreflight(context, planned, object, check).run()));
        planned.subscription(context.plan().key())
                .filter(subscription -> progress.isDue(planned, subscription))
                .ifPresent(subscription -> checks.add(check -> check.dryRun(
                        subscription,
                        () -> context.writer().rehearseCreate(subscription.json()),
                        ApiException::isConflict)));
        return checks;
    }

    /** These are not looked at further, as findings about a CRD quote its objects in every namespace. */
    private Map<String, PlanFinding> barredCrds(RenderedRelease planned, OperatorGroup group) {
        Map<String, PlanFinding> barred = new LinkedHashMap<>();
        Stream.concat(
                        planned.crds().stream().map(BundleObject::name),
                        planned.csv().spec().ownedCrds().stream().map(CsvSpec.CrdDescription::name))
                .distinct()
                .forEach(crd -> objects.tenancy()
                        .crdRefusal(planned.csv(), crd, group)
                        .ifPresent(finding -> barred.put(crd, finding)));
        return barred;
    }
}
