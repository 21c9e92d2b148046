package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.SideBySide;
import dev.jolm.manager.bundle.BundleObjects;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.group.Members;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.PlannedRelease;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds, without writing anything, all that would stop the steps of an InstallPlan that have not run yet. */
public final class Preflight {
    private final Cluster cluster;
    private final BundleObjects objects;
    private final Members members;

    /** A plan, which need not exist, with its releases. */
    public record RenderedPlan(InstallPlan plan, List<PlannedRelease> releases) {}

    private record Task(Consumer<PreflightCheck> action, PreflightCheck check) {}

    public Preflight(Cluster cluster, BundleObjects objects, Members members) {
        this.cluster = cluster;
        this.objects = objects;
        this.members = members;
    }

    /**
     * Checks the plans of an upgrade, each against what those before it would have written, up to the first that would
     * fail. Their OperatorGroup and Subscriptions need not exist.
     */
    public List<PreflightResult> run(List<RenderedPlan> plans, OperatorGroup group, List<Subscription> subscriptions) {
        List<PreflightResult> results = new ArrayList<>();
        var earlier = new Attempt.EarlierSteps();
        for (RenderedPlan next : plans) {
            PreflightResult result = run(new Attempt(
                    cluster,
                    objects,
                    next.plan,
                    group,
                    subscriptions,
                    next.releases,
                    new Progress(next.plan),
                    earlier));
            results.add(result);
            if (!result.findings().isEmpty()) {
                break;
            }
            earlier.add(next.releases, result.crds());
        }
        return results;
    }

    PreflightResult run(Attempt attempt) {
        List<Task> tasks = new ArrayList<>();
        try {
            attempt.releases()
                    .forEach(planned -> checksOf(attempt, planned)
                            .forEach(action ->
                                    tasks.add(new Task(action, new PreflightCheck(attempt, planned.name())))));
        } catch (Stopped e) {
            return new PreflightResult(List.of(e.finding()), List.of());
        }
        SideBySide.forEach(tasks, task -> task.action.accept(task.check));
        return new PreflightResult(
                Finding.merged(tasks.stream()
                        .flatMap(task -> task.check.findings().stream())
                        .toList()),
                tasks.stream().flatMap(task -> task.check.crds().stream()).toList());
    }

    private List<Consumer<PreflightCheck>> checksOf(Attempt attempt, PlannedRelease planned) {
        Optional<Finding> barred = objects.tenancy().refusal(planned.release().bundle(), attempt.group());
        if (barred.isPresent()) {
            return List.of(check -> check.add(barred.get()));
        }
        Map<String, Finding> barredCrds = barredCrds(planned, attempt.group());
        List<Consumer<PreflightCheck>> checks = new ArrayList<>();
        checks.add(check -> Stream.concat(barredCrds.values().stream(), planned.unsupported().stream())
                .forEach(check::add));
        Progress progress = attempt.progress();
        if (progress.isDue(planned, planned.csv())
                && cluster.csvs.get(planned.csv().key()).isEmpty()) {
            checks.add(check -> new OperatorPreflight(attempt, members, planned, check).run());
        }
        planned.bundle().bundleObjects().stream()
                .filter(part -> progress.isDue(planned, part))
                .filter(part -> !part.isCrd() || !barredCrds.containsKey(part.name()))
                .forEach(part -> checks.add(check -> new PartPreflight(attempt, planned, part, check).run()));
        planned.subscription(attempt.plan().key())
                .filter(subscription -> progress.isDue(planned, subscription))
                .ifPresent(subscription -> checks.add(check -> check.dryRun(
                        subscription,
                        () -> attempt.writer().rehearseCreate(subscription.json()),
                        ApiException::isConflict)));
        return checks;
    }

    /** These are not looked at further, as findings about a CRD quote its objects in every namespace. */
    private Map<String, Finding> barredCrds(PlannedRelease planned, OperatorGroup group) {
        Map<String, Finding> barred = new LinkedHashMap<>();
        Stream.concat(
                        planned.crds().stream().map(Part::name),
                        planned.csv().spec().ownedCrds().stream().map(CsvSpec.CrdDescription::name))
                .distinct()
                .forEach(crd -> objects.tenancy()
                        .crdRefusal(planned.csv(), crd, group)
                        .ifPresent(finding -> barred.put(crd, finding)));
        return barred;
    }
}
