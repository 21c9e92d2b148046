package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Selection;
import dev.jolm.manager.bundle.Placement;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.cluster.Writer;
import dev.jolm.manager.install.Adoption;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.planner.plan.CrdRollback;
import dev.jolm.planner.plan.CrdSafety;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.UnservedApis;
import dev.jolm.planner.webhook.Conversions;
import java.util.List;
import java.util.Optional;

/** Finds what would stop one object of a bundle from being written. */
final class PartPreflight {
    private static final String MISSING_APIS = Labels.JOLM_PREFIX + "missing-apis";

    private final Attempt attempt;
    private final Cluster cluster;
    private final Planned planned;
    private final Part part;
    private final Rehearsals rehearsals;

    PartPreflight(Attempt attempt, Planned planned, Part part, Rehearsals rehearsals) {
        this.attempt = attempt;
        this.cluster = attempt.cluster();
        this.planned = planned;
        this.part = part;
        this.rehearsals = rehearsals;
    }

    void run() {
        rehearsals.run(
                planned,
                part,
                () -> {
                    if (attempt.objects().isServed(part)) {
                        check(attempt.objects().foresee(part, planned.csv()));
                    } else if (!part.bundleKind().isAddOn() || (demandsAllApis() && !attempt.provides(part.gvk()))) {
                        rehearsals.add(UnservedApis.of(part, planned.name()));
                    }
                },
                refusal -> false);
    }

    private void check(Placement placement) {
        Resource live = placement.live();
        placement.conflict().ifPresent(rehearsals::add);
        if (live != null && live.isDeleting()) {
            rehearsals.add(new Finding(
                    Finding.Reason.ObjectConflict,
                    live.describe() + " is still being deleted; if that lasts, see to its finalizers ("
                            + String.join(", ", live.finalizers()) + ")"));
        } else if (placement.writes() && (live == null || !part.isCrd() || mayReplace(live))) {
            Writer writer = attempt.objects().writerFor(attempt.writer(), part, planned.csv());
            // A binding is checked against its role, which may come with the same plan.
            rehearsals.run(
                    planned,
                    part,
                    () -> writer.rehearse(placement.desired()),
                    refusal -> refusal.isNotFound()
                            || placement.needsRecreating(refusal)
                            || Adoption.clashesWithUpstream(live, refusal));
        }
    }

    private boolean mayReplace(Resource crd) {
        if (planned.release().rollback()) {
            List<Finding> losses = invalidated();
            losses.forEach(rehearsals::add);
            return losses.isEmpty();
        }
        Optional<Finding> dataLoss = CrdSafety.storedVersions(crd, part, planned.name());
        dataLoss.ifPresent(rehearsals::add);
        boolean converts = part.text("/spec/conversion/strategy").equals("Webhook")
                || Conversions.crds(planned.csv()).contains(part.name());
        invalidated().forEach(converts ? rehearsals::tolerate : rehearsals::add);
        return dataLoss.isEmpty();
    }

    /** The cache holds no schemas. */
    private List<Finding> invalidated() {
        return cluster.kube().get(Types.CRD, part.key()).map(this::invalidated).orElse(List.of());
    }

    /** A broken conversion webhook fails the list, and must not keep out the release that mends it. */
    private List<Finding> invalidated(Resource live) {
        try {
            CrdSafety.Instances instances = (type, action) -> cluster.kube().forEach(type, Selection.ALL, action);
            return planned.release().rollback()
                    ? CrdRollback.of(live, part, planned.name(), instances)
                    : CrdSafety.liveObjects(live, part, planned.name(), instances);
        } catch (ApiException e) {
            if (e.code() == 0) {
                throw e;
            }
            return List.of(new Finding(
                    Finding.Reason.UnsafeCrdChange,
                    "the objects of CRD " + part.name() + " cannot be checked against the schema in " + planned.name()
                            + ", as listing them fails: " + e.getMessage() + "; mend what serves or converts them"));
        }
    }

    private boolean demandsAllApis() {
        return attempt.subscriptions().stream()
                .anyMatch(subscription ->
                        subscription.annotation(MISSING_APIS).orElse("").equals("fail"));
    }
}
