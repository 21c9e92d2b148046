package dev.jolm.manager.v0.plan;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.StepStatus;
import dev.jolm.engine.csv.CsvLineage;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.plan.UnservedApiFindings;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.ParallelRequests;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.v0.bundle.InstallDecision;
import dev.jolm.manager.v0.crd.CrdGateResult;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs the steps of a plan that are due: all CRDs, then for each release its CSV and what that owns. */
final class InstallPlanExecutor {
    private final PlanContext context;
    private final EventRecorder eventRecorder;
    private final StepProgress progress;
    private final List<CrdGateResult> crds;
    private final ManagerMetrics metrics;

    /** @param crds what preflight decided about the CRDs */
    InstallPlanExecutor(
            PlanContext context, EventRecorder eventRecorder, List<CrdGateResult> crds, ManagerMetrics metrics) {
        this.crds = crds;
        this.context = context;
        this.eventRecorder = eventRecorder;
        this.progress = context.progress();
        this.metrics = metrics;
    }

    /**
     * Starts the migrations that CRDs need. They come before any step, so that one that fails leaves the running release
     * its CRDs.
     *
     * @return whether there are any
     */
    boolean startMigrations() {
        List<CrdGateResult> migrating =
                crds.stream().filter(crd -> crd.migration().isPresent()).toList();
        for (CrdGateResult crd : migrating) {
            try {
                carryOut(context.writer(), crd, Map.of());
            } catch (ApiException e) {
                throw new PlanStoppedException(
                        context.rejected(e, crd.bundleObject(), crd.csv().name()));
            }
        }
        return !migrating.isEmpty();
    }

    /** Throws {@link PlanStoppedException}, or a transient {@link ApiException}. */
    void run() {
        context.releases()
                .forEach(planned -> ParallelRequests.forEach(planned.crds(), crd -> installCrd(planned, crd)));
        context.releases().forEach(this::install);
        context.releases().forEach(planned -> planned.crds().forEach(crd -> observe(planned, crd)));
    }

    private void installCrd(RenderedRelease planned, BundleObject crd) {
        if (progress.hasStatus(planned, crd, StepStatus.WaitingForApi)
                && context.builtIn().crds.get(crd.key()).isEmpty()) {
            progress.mark(planned, crd, StepStatus.Unknown);
        }
        step(planned, crd, writer -> {
            CrdGateResult foreseen = crds.stream()
                    .filter(change ->
                            change.bundleObject().equals(crd) && change.csv().equals(planned.csv()))
                    .findFirst()
                    .orElseGet(() -> context.objects().crds().decide(crd, planned.csv(), context.subscriptions()));
            return carryOut(writer, foreseen, planned.componentLabels()).live() == null
                    ? StepStatus.WaitingForApi
                    : StepStatus.Present;
        });
    }

    private CrdGateResult carryOut(ObjectWriter writer, CrdGateResult foreseen, Map<String, String> labels) {
        Predicate<RemovedFields> approved =
                new PlanPreconditions(context.olm(), context.managerWriter(), context.plan())::approves;
        CrdGateResult done = context.objects()
                .crds()
                .install(
                        context.objects().writerFor(writer, foreseen.bundleObject(), foreseen.csv()),
                        foreseen,
                        labels,
                        approved);
        if (!done.findings().isEmpty()) {
            throw new PlanStoppedException(done.findings().get(0));
        }
        if (!done.objections().isEmpty()
                || !done.removedFields().stream().allMatch(approved)
                || done.migration().isPresent() != foreseen.migration().isPresent()) {
            throw ApiException.conflict(foreseen.bundleObject().describe() + " or its objects changed after preflight");
        }
        done.write().stream()
                .flatMap(write -> write.warnings().stream())
                .forEach(warning -> eventRecorder.warning(context.plan(), "CRDValidation", warning));
        return done;
    }

    private void install(RenderedRelease planned) {
        // First, since no later plan would make one for a dependency that is installed already.
        planned.subscription(context.plan().key())
                .ifPresent(subscription -> step(planned, subscription, writer -> create(writer, subscription)));
        if (progress.isDue(planned, planned.csv())) {
            planned.bundle()
                    .samples()
                    .forEach(sample -> eventRecorder.warning(
                            context.plan(),
                            "ManifestIgnored",
                            sample.gvk() + " " + sample.name()
                                    + " is an instance of the operator's own API, and is not created"));
        }
        if (context.olm().csvs.get(planned.csv().key()).isEmpty()) {
            progress.mark(planned, planned.csv(), StepStatus.Unknown);
        }

        step(planned, planned.csv(), writer -> {
            breakReplacesCycle(planned.release(), planned.csv().namespace());
            // The operator has come to this namespace itself, so a copy from elsewhere gives way.
            context.olm().copies.get(planned.csv().key()).ifPresent(context.managerWriter()::delete);
            return create(writer, planned.csv());
        });
        ClusterServiceVersion csv = context.olm()
                .csvs
                .get(planned.csv().key())
                .orElseThrow(() -> ApiException.conflict(planned.csv().describe() + " is not known yet"));
        for (BundleObject bundleObject : planned.otherObjects()) {
            step(
                    planned,
                    bundleObject,
                    writer -> context.objects().isServed(bundleObject)
                            ? place(writer, planned, bundleObject, csv)
                            : skip(planned, bundleObject));
        }
        if (planned.release().rollback()) {
            withdrawSuccessors(csv);
        }
    }

    /** Before the CSV is created. The release that it replaces may name it in turn, which would make a cycle. */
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

    /** Where the CSV to go back to is still being replaced, its successors give up. It then takes its objects back. */
    private void withdrawSuccessors(ClusterServiceVersion csv) {
        List<ClusterServiceVersion> present = context.olm().originals(csv.namespace());
        Function<ClusterServiceVersion, CsvLineage> lineage = one -> new CsvLineage(one, present, other -> false);
        // The newest first, so that the chain has no gap at any moment.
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
        writer.create(object.json());
        return StepStatus.Created;
    }

    private StepStatus place(
            ObjectWriter writer, RenderedRelease planned, BundleObject bundleObject, ClusterServiceVersion csv) {
        InstallDecision decision = context.objects().install(writer, bundleObject, csv, planned.componentLabels());
        decision.conflict().ifPresent(finding -> {
            throw new PlanStoppedException(finding);
        });
        return decision.live() == null ? StepStatus.Created : StepStatus.Present;
    }

    private StepStatus skip(RenderedRelease planned, BundleObject bundleObject) {
        if (!bundleObject.bundleKind().isAddOn()) {
            throw new PlanStoppedException(UnservedApiFindings.of(bundleObject, planned.name()));
        }
        eventRecorder.normal(
                context.plan(),
                "AddOnSkipped",
                bundleObject.describe() + " is applied once the cluster serves " + bundleObject.gvk());
        return StepStatus.NotCreated;
    }

    private void observe(RenderedRelease planned, BundleObject crd) {
        if (progress.hasStatus(planned, crd, StepStatus.WaitingForApi)) {
            context.builtIn().crds.get(crd.key()).ifPresent(live -> {
                JsonNode names = live.rawCondition("NamesAccepted");
                if (names.path("status").asText().equals("False")) {
                    throw new PlanStoppedException(new PlanFinding(
                                    PlanFinding.Reason.ObjectConflict,
                                    "the API server does not serve CRD " + crd.name() + " of " + planned.name() + ": "
                                            + names.path("message").asText() + "; remove the CRD that has that name")
                            .awaiting(PlanFinding.Awaited.apiGroup(Crd.of(crd).group())));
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
            throw new PlanStoppedException(context.rejected(e, object, planned.name()));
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
