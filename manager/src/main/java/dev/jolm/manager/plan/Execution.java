package dev.jolm.manager.plan;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.SideBySide;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.bundle.Placement;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.model.Crd;
import dev.jolm.model.Json;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.StepStatus;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.model.upgrade.RollbackMarks;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.UnservedApis;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs the steps of a plan that are due: all CRDs, then for each release its CSV and what that owns. */
final class Execution {
    private final Attempt attempt;
    private final Cluster cluster;
    private final Progress progress;
    private final List<CrdOutcome> crds;
    private final Metrics metrics;

    /** @param crds what preflight decided about the CRDs */
    Execution(Attempt attempt, List<CrdOutcome> crds, Metrics metrics) {
        this.crds = crds;
        this.attempt = attempt;
        this.cluster = attempt.cluster();
        this.progress = attempt.progress();
        this.metrics = metrics;
    }

    /**
     * Starts the migrations that CRDs need. They come before any step, so that one that fails leaves the running release
     * its CRDs.
     *
     * @return whether there are any
     */
    boolean startMigrations() {
        List<CrdOutcome> migrating =
                crds.stream().filter(crd -> crd.migration().isPresent()).toList();
        for (CrdOutcome crd : migrating) {
            try {
                carryOut(attempt.writer(), crd, Map.of());
            } catch (ApiException e) {
                throw new Stopped(attempt.rejected(e, crd.part(), crd.csv().name()));
            }
        }
        return !migrating.isEmpty();
    }

    /** Throws {@link Stopped}, or a transient {@link ApiException}. */
    void run() {
        attempt.releases().forEach(planned -> SideBySide.forEach(planned.crds(), crd -> installCrd(planned, crd)));
        attempt.releases().forEach(this::install);
        attempt.releases().forEach(planned -> planned.crds().forEach(crd -> observe(planned, crd)));
    }

    private void installCrd(PlannedRelease planned, Part crd) {
        if (progress.hasStatus(planned, crd, StepStatus.WaitingForApi)
                && cluster.crds.get(crd.key()).isEmpty()) {
            progress.mark(planned, crd, StepStatus.Unknown);
        }
        step(planned, crd, writer -> {
            CrdOutcome foreseen = crds.stream()
                    .filter(change -> change.part().equals(crd) && change.csv().equals(planned.csv()))
                    .findFirst()
                    .orElseGet(() -> attempt.objects().crds().decide(crd, planned.csv(), attempt.subscriptions()));
            return carryOut(writer, foreseen, planned.componentLabels()).live() == null
                    ? StepStatus.WaitingForApi
                    : StepStatus.Present;
        });
    }

    private CrdOutcome carryOut(Writer writer, CrdOutcome foreseen, Map<String, String> labels) {
        Predicate<RemovedFields> approved = new PlanApproval(cluster, attempt.plan())::approves;
        CrdOutcome done = attempt.objects()
                .crds()
                .install(
                        attempt.objects().writerFor(writer, foreseen.part(), foreseen.csv()),
                        foreseen,
                        labels,
                        approved);
        if (!done.findings().isEmpty()) {
            throw new Stopped(done.findings().get(0));
        }
        if (!done.objections().isEmpty()
                || !done.removedFields().stream().allMatch(approved)
                || done.migration().isPresent() != foreseen.migration().isPresent()) {
            throw ApiException.conflict(foreseen.part().describe() + " or its objects changed after preflight");
        }
        done.write().stream()
                .flatMap(write -> write.warnings().stream())
                .forEach(warning -> cluster.events().warning(attempt.plan(), "CRDValidation", warning));
        return done;
    }

    private void install(PlannedRelease planned) {
        // First, since no later plan would make one for a dependency that is installed already.
        planned.subscription(attempt.plan().key())
                .ifPresent(subscription -> step(planned, subscription, writer -> create(writer, subscription)));
        if (progress.isDue(planned, planned.csv())) {
            planned.bundle()
                    .samples()
                    .forEach(sample -> cluster.events()
                            .warning(
                                    attempt.plan(),
                                    "ManifestIgnored",
                                    sample.gvk() + " " + sample.name()
                                            + " is an instance of the operator's own API, and is not created"));
        }
        if (cluster.csvs.get(planned.csv().key()).isEmpty()) {
            progress.mark(planned, planned.csv(), StepStatus.Unknown);
        }

        step(planned, planned.csv(), writer -> {
            breakReplacesCycle(planned.release(), planned.csv().namespace());
            // The operator has come to this namespace itself, so a copy from elsewhere gives way.
            cluster.copies.get(planned.csv().key()).ifPresent(cluster.writer()::delete);
            return create(writer, planned.csv());
        });
        ClusterServiceVersion csv = cluster.csvs
                .get(planned.csv().key())
                .orElseThrow(() -> ApiException.conflict(planned.csv().describe() + " is not known yet"));
        for (Part part : planned.otherObjects()) {
            step(
                    planned,
                    part,
                    writer ->
                            attempt.objects().isServed(part) ? place(writer, planned, part, csv) : skip(planned, part));
        }
        if (planned.release().rollback()) {
            withdrawSuccessors(csv);
        }
    }

    /** Before the CSV is created. The release that it replaces may name it in turn, which would make a cycle. */
    private void breakReplacesCycle(Release release, String namespace) {
        List<ClusterServiceVersion> present = cluster.originals(namespace);
        if (present.stream().noneMatch(csv -> csv.name().equals(release.name()))
                && present.stream().anyMatch(csv -> csv.name().equals(release.replaces()))) {
            present.stream()
                    .filter(csv -> csv.spec().replaces().equals(release.name()))
                    .forEach(csv -> cluster.writer()
                            .patch(csv, Json.object().set("spec", Json.object().putNull("replaces"))));
        }
    }

    /** Where the CSV to go back to is still being replaced, its successors give up. It then takes its objects back. */
    private void withdrawSuccessors(ClusterServiceVersion csv) {
        List<ClusterServiceVersion> present = cluster.originals(csv.namespace());
        Function<ClusterServiceVersion, Lineage> lineage = one -> new Lineage(one, present, other -> false);
        // The newest first, so that the chain has no gap at any moment.
        lineage.apply(csv).later().stream()
                .sorted(comparing(later -> -lineage.apply(later).earlier().size()))
                .forEach(later ->
                        cluster.writer().annotate(later, Map.of(RollbackMarks.WITHDRAWN_FOR, csv.uid()), List.of()));
    }

    private StepStatus create(Writer writer, Resource object) {
        if (cluster.cached(object.gvk(), object.key())
                .filter(live -> live.label(Labels.COPIED_FROM).isEmpty())
                .isPresent()) {
            return StepStatus.Present;
        }
        writer.create(object.json());
        return StepStatus.Created;
    }

    private StepStatus place(Writer writer, PlannedRelease planned, Part part, ClusterServiceVersion csv) {
        Placement placement = attempt.objects().install(writer, part, csv, planned.componentLabels());
        placement.conflict().ifPresent(finding -> {
            throw new Stopped(finding);
        });
        return placement.live() == null ? StepStatus.Created : StepStatus.Present;
    }

    private StepStatus skip(PlannedRelease planned, Part part) {
        if (!part.bundleKind().isAddOn()) {
            throw new Stopped(UnservedApis.of(part, planned.name()));
        }
        cluster.events()
                .normal(
                        attempt.plan(),
                        "AddOnSkipped",
                        part.describe() + " is applied once the cluster serves " + part.gvk());
        return StepStatus.NotCreated;
    }

    private void observe(PlannedRelease planned, Part crd) {
        if (progress.hasStatus(planned, crd, StepStatus.WaitingForApi)) {
            cluster.crds.get(crd.key()).ifPresent(live -> {
                JsonNode names = live.rawCondition("NamesAccepted");
                if (names.path("status").asText().equals("False")) {
                    throw new Stopped(new Finding(
                                    Finding.Reason.ObjectConflict,
                                    "the API server does not serve CRD " + crd.name() + " of " + planned.name() + ": "
                                            + names.path("message").asText() + "; remove the CRD that has that name")
                            .awaiting(Finding.Awaited.apiGroup(Crd.of(crd).group())));
                }
                if (live.isTrue("Established")) {
                    progress.mark(planned, crd, StepStatus.Created);
                }
            });
        }
    }

    private void step(PlannedRelease planned, Resource object, Function<Writer, StepStatus> action) {
        if (!progress.isDue(planned, object)) {
            return;
        }
        Set<String> warnings = new LinkedHashSet<>();
        try {
            progress.mark(planned, object, action.apply(attempt.writer().warningsTo(warnings::add)));
        } catch (ApiException e) {
            throw new Stopped(attempt.rejected(e, object, planned.name()));
        }
        if (!warnings.isEmpty()) {
            metrics.planWarning();
            cluster.events()
                    .warning(
                            attempt.plan(),
                            "status.plan[" + progress.indexOf(planned, object) + "]",
                            "AppliedWithWarnings",
                            object.describe() + ": " + String.join("; ", warnings));
        }
    }
}
