package dev.jolm.manager.v0.plan;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.StepStatus;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.plan.UnservedApiDiagnostics;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.ParallelRequestRunner;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.v0.bundle.BundleObjectApplyDecision;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs the pending steps of an InstallPlan: all CRDs first, then each release's CSV and the objects that it owns. */
final class InstallPlanExecutor {
    private final InstallPlanExecutionContext context;
    private final EventRecorder eventRecorder;
    private final InstallPlanStepTracker progress;
    private final List<CrdWriteCheckResult> crds;
    private final ManagerMetrics metrics;

    /** @param crds the preflight results for the CRDs */
    InstallPlanExecutor(
            InstallPlanExecutionContext context,
            EventRecorder eventRecorder,
            List<CrdWriteCheckResult> crds,
            ManagerMetrics metrics) {
        this.crds = crds;
        this.context = context;
        this.eventRecorder = eventRecorder;
        this.progress = context.progress();
        this.metrics = metrics;
    }

    /**
     * Starts the storage migrations that the CRDs need. They run before any step, so that a failed migration leaves the
     * running release's CRDs usable.
     *
     * @return whether there are any migrations
     */
    boolean startMigrations() {
        List<CrdWriteCheckResult> migrating =
                crds.stream().filter(crd -> crd.migration().isPresent()).toList();
        for (CrdWriteCheckResult crd : migrating) {
            try {
                applyCrd(context.writer(), crd, Map.of());
            } catch (ApiException e) {
                throw new InstallPlanStoppedException(
                        context.rejected(e, crd.bundleObject(), crd.csv().name()));
            }
        }
        return !migrating.isEmpty();
    }

    /** Throws {@link InstallPlanStoppedException} or a transient {@link ApiException} if a step fails. */
    void run() {
        context.releases()
                .forEach(planned -> ParallelRequestRunner.forEach(planned.crds(), crd -> installCrd(planned, crd)));
        context.releases().forEach(this::install);
        context.releases().forEach(planned -> planned.crds().forEach(crd -> observe(planned, crd)));
    }

    private void installCrd(RenderedRelease planned, BundleObject crd) {
        if (progress.hasStatus(planned, crd, StepStatus.WaitingForApi)
                && context.builtIn().crds.get(crd.key()).isEmpty()) {
            progress.mark(planned, crd, StepStatus.Unknown);
        }
        step(planned, crd, writer -> {
            CrdWriteCheckResult checked = crds.stream()
                    .filter(change ->
                            change.bundleObject().equals(crd) && change.csv().equals(planned.csv()))
                    .findFirst()
                    .orElseGet(() -> context.objects().crds().decide(crd, planned.csv(), context.subscriptions()));
            return applyCrd(writer, checked, planned.componentLabels()).live() == null
                    ? StepStatus.WaitingForApi
                    : StepStatus.Present;
        });
    }

    private CrdWriteCheckResult applyCrd(ObjectWriter writer, CrdWriteCheckResult checked, Map<String, String> labels) {
        Predicate<RemovedCrdFields> approved =
                new InstallPlanApprovalCheck(context.olm(), context.managerWriter(), context.plan())::approves;
        CrdWriteCheckResult done = context.objects()
                .crds()
                .install(
                        context.objects().writerFor(writer, checked.bundleObject(), checked.csv()),
                        checked,
                        labels,
                        approved);
        if (!done.findings().isEmpty()) {
            throw new InstallPlanStoppedException(done.findings().get(0));
        }
        if (!done.blockingFindings().isEmpty()
                || !done.removedFields().stream().allMatch(approved)
                || done.migration().isPresent() != checked.migration().isPresent()) {
            throw ApiException.conflict(checked.bundleObject().describe() + " or its objects changed after preflight");
        }
        done.write().stream()
                .flatMap(write -> write.warnings().stream())
                .forEach(warning -> eventRecorder.warning(context.plan(), "CRDValidation", warning));
        return done;
    }

    private void install(RenderedRelease planned) {
        // Create the Subscription first. No later InstallPlan would create one for a dependency that is already
        // installed.
        planned.subscription(context.plan().key())
                .ifPresent(subscription -> step(planned, subscription, writer -> create(writer, subscription)));
        if (progress.isDue(planned, planned.csv())) {
            planned.bundle()
                    .samples()
                    .forEach(sample -> eventRecorder.warning(
                            context.plan(),
                            "ManifestIgnored",
                            sample.gvk() + " " + sample.name()
                                    + " is an instance of the operator's own API and is not created"));
        }
        if (context.olm().csvs.get(planned.csv().key()).isEmpty()) {
            progress.mark(planned, planned.csv(), StepStatus.Unknown);
        }

        step(planned, planned.csv(), writer -> {
            breakReplacesCycle(planned.release(), planned.csv().namespace());
            // The operator is now installed in this namespace, so delete any copied CSV with the same name.
            context.olm().copies.get(planned.csv().key()).ifPresent(context.managerWriter()::delete);
            return create(writer, planned.csvWithSettings(context.subscriptions()));
        });
        ClusterServiceVersion csv = context.olm()
                .csvs
                .get(planned.csv().key())
                .orElseThrow(() -> ApiException.conflict(planned.csv().describe() + " is not in the cache yet"));
        for (BundleObject bundleObject : planned.otherObjects()) {
            step(
                    planned,
                    bundleObject,
                    writer -> context.objects().isServed(bundleObject)
                            ? installObject(writer, planned, bundleObject, csv)
                            : skip(planned, bundleObject));
        }
        if (planned.release().rollback()) {
            withdrawSuccessors(csv);
        }
    }

    /**
     * Runs before the CSV is created. The CSV that it replaces can have it in {@code spec.replaces} too, which would
     * form a cycle.
     */
    private void breakReplacesCycle(ResolvedRelease release, String namespace) {
        List<ClusterServiceVersion> present = context.olm().originals(namespace);
        if (present.stream().noneMatch(csv -> csv.name().equals(release.name()))
                && present.stream().anyMatch(csv -> csv.name().equals(release.replaces()))) {
            present.stream()
                    .filter(csv -> csv.spec().replaces().equals(release.name()))
                    .forEach(csv -> context.managerWriter()
                            .patch(csv, Json.object().set("spec", Json.object().putNull("replaces"))));
        }
    }

    /**
     * If the rollback target is still being replaced, marks its successors as withdrawn so that it takes its objects
     * back.
     */
    private void withdrawSuccessors(ClusterServiceVersion csv) {
        List<ClusterServiceVersion> present = context.olm().originals(csv.namespace());
        Function<ClusterServiceVersion, CsvReplacementRelations> lineage =
                one -> new CsvReplacementRelations(one, present, other -> false);
        // Newest first, so that the replacement chain never has a gap.
        lineage.apply(csv).later().stream()
                .sorted(comparing(later -> -lineage.apply(later).earlier().size()))
                .forEach(later -> context.managerWriter()
                        .annotate(later, Map.of(RollbackAnnotations.WITHDRAWN_FOR, csv.uid()), List.of()));
    }

    private StepStatus create(ObjectWriter writer, Resource object) {
        if (context.cacheRegistry()
                .find(object.gvk(), object.key())
                .filter(live -> live.label(Labels.COPIED_FROM).isEmpty())
                .isPresent()) {
            return StepStatus.Present;
        }
        // A reinstall through a new Subscription is not a sign that the object keeps being deleted.
        writer.create(
                object.json(),
                object.name()
                        + context.subscriptions().stream().map(Resource::uid).toList());
        return StepStatus.Created;
    }

    private StepStatus installObject(
            ObjectWriter writer, RenderedRelease planned, BundleObject bundleObject, ClusterServiceVersion csv) {
        BundleObjectApplyDecision decision =
                context.objects().install(writer, bundleObject, csv, planned.componentLabels());
        decision.conflict().ifPresent(finding -> {
            throw new InstallPlanStoppedException(finding);
        });
        return decision.live() == null ? StepStatus.Created : StepStatus.Present;
    }

    private StepStatus skip(RenderedRelease planned, BundleObject bundleObject) {
        if (!bundleObject.bundleKind().isAddOn()) {
            throw new InstallPlanStoppedException(UnservedApiDiagnostics.of(bundleObject, planned.name()));
        }
        eventRecorder.normal(
                context.plan(),
                "AddOnSkipped",
                bundleObject.describe() + " will be applied when the cluster serves " + bundleObject.gvk());
        return StepStatus.NotCreated;
    }

    private void observe(RenderedRelease planned, BundleObject crd) {
        if (progress.hasStatus(planned, crd, StepStatus.WaitingForApi)) {
            context.builtIn().crds.get(crd.key()).ifPresent(live -> {
                JsonNode names = live.rawCondition("NamesAccepted");
                if (names.path("status").asText().equals("False")) {
                    throw new InstallPlanStoppedException(new InstallPlanProblem(
                                    InstallPlanProblem.Reason.ObjectConflict,
                                    "the API server does not serve CRD " + crd.name() + " of " + planned.name() + ": "
                                            + names.path("message").asText()
                                            + "; delete the CRD that already uses that name")
                            .awaiting(InstallPlanProblem.Awaited.apiGroup(
                                    Crd.of(crd).group())));
                }
                if (live.isTrue("Established")) {
                    progress.mark(planned, crd, StepStatus.Created);
                }
            });
        }
    }

    private void step(RenderedRelease planned, Resource object, Function<ObjectWriter, StepStatus> action) {
        if (!progress.isDue(planned, object)) {
            return;
        }
        Set<String> warnings = new LinkedHashSet<>();
        try {
            progress.mark(planned, object, action.apply(context.writer().warningsTo(warnings::add)));
        } catch (ApiException e) {
            throw new InstallPlanStoppedException(context.rejected(e, object, planned.name()));
        }
        if (!warnings.isEmpty()) {
            metrics.planWarning();
            eventRecorder.warning(
                    context.plan(),
                    "status.plan[" + progress.indexOf(planned, object) + "]",
                    "AppliedWithWarnings",
                    object.describe() + ": " + String.join("; ", warnings));
        }
    }
}
