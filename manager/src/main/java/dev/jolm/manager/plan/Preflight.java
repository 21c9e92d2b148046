package dev.jolm.manager.plan;

import dev.jolm.manager.bundle.Placement;
import dev.jolm.planner.plan.Part;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Selection;
import dev.jolm.manager.bundle.Refusals;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.cluster.Writer;
import dev.jolm.model.Gvk;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.planner.plan.CrdSafety;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.RenderedBundle;
import dev.jolm.planner.plan.UnservedApis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds, without writing anything, all that would stop the steps of a plan that have not run yet. */
final class Preflight {
    private static final String MISSING_APIS = Labels.JOLM_PREFIX + "missing-apis";

    private final Attempt attempt;
    private final Cluster cluster;
    private final List<Finding> findings = new ArrayList<>();
    private final List<String> tolerated = new ArrayList<>();

    Preflight(Attempt attempt) {
        this.attempt = attempt;
        this.cluster = attempt.cluster();
        attempt.releases().forEach(this::check);
    }

    List<Finding> findings() {
        return findings;
    }

    /** Existing objects that a new schema refuses, but that the operator's conversion webhook may mend. */
    List<String> tolerated() {
        return tolerated;
    }

    private void check(Planned planned) {
        findings.addAll(planned.bundle().findings());
        if (attempt.progress().isDue(planned, planned.csv()) && cluster.csvs.get(planned.csv().key()).isEmpty()) {
            planned.csv().spec().nativeAPIs().stream().filter(api -> !attempt.provides(api) && !isServed(api)).forEach(api -> findings.add(UnservedApis.ofNativeApi(api, planned.name())));
            rehearse(planned, planned.csv(), () -> attempt.writer().rehearseCreate(planned.csv().json()), ApiException::isConflict);
        }
        planned.bundle().parts().stream().filter(part -> attempt.progress().isDue(planned, part)).forEach(part -> check(planned, part));
        planned.subscription(attempt.plan()).filter(subscription -> attempt.progress().isDue(planned, subscription)).ifPresent(subscription -> rehearse(planned, subscription, () -> attempt.writer().rehearseCreate(subscription.json()), ApiException::isConflict));
    }

    private void check(Planned planned, Part part) {
        rehearse(planned, part, () -> {
            if (attempt.objects().isServed(part)) {
                check(planned, attempt.objects().foresee(part, planned.csv()));
            } else if (!part.bundleKind().isAddOn() || demandsAllApis() && !attempt.provides(part.gvk())) {
                findings.add(UnservedApis.of(part, planned.name()));
            }
        }, refusal -> false);
    }

    private void check(Planned planned, Placement placement) {
        Part part = placement.part();
        Resource live = placement.live();
        placement.conflict().ifPresent(findings::add);
        if (live != null && live.isDeleting()) {
            findings.add(new Finding(Finding.Reason.ObjectConflict, live.describe() + " is still being deleted; if that lasts, see to its finalizers (" + String.join(", ", live.finalizers()) + ")"));
        } else if (placement.writes() && (live == null || !part.isCrd() || mayReplace(planned, part, live))) {
            Writer writer = part.isCrd() ? cluster.writer() : attempt.writer();
            // A binding is checked against its role, which may come with the same plan.
            rehearse(planned, part, () -> writer.rehearse(placement.desired()), refusal -> refusal.isNotFound() || placement.needsRecreating(refusal));
        }
    }

    private boolean mayReplace(Planned planned, Part crd, Resource live) {
        Optional<Finding> dataLoss = CrdSafety.storedVersions(live, crd, planned.name());
        dataLoss.ifPresent(findings::add);
        List<Finding> invalidated = cluster.kube().get(Types.CRD, crd.key())
                .map(whole -> CrdSafety.liveObjects(whole, crd, planned.name(), (type, action) -> cluster.kube().forEach(type, Selection.ALL, action)))
                .orElse(List.of());
        if (crd.text("/spec/conversion/strategy").equals("Webhook") || RenderedBundle.convertedCrds(planned.csv()).contains(crd.name())) {
            invalidated.forEach(finding -> tolerated.add(finding.message()));
        } else {
            findings.addAll(invalidated);
        }
        return dataLoss.isEmpty();
    }

    private void rehearse(Planned planned, Resource object, Runnable request, Predicate<ApiException> harmless) {
        try {
            request.run();
        } catch (ApiException e) {
            if (harmless.test(e)) {
                return;
            }
            if (e.isTransient()) {
                throw e;
            }
            findings.add(Refusals.of(e, object, planned.name(), attempt.group()));
        }
    }

    private boolean isServed(Gvk api) {
        try {
            return cluster.apis().find(api).isPresent();
        } catch (ApiException e) {
            if (e.isInvalid()) {
                return false;
            }
            throw e;
        }
    }

    private boolean demandsAllApis() {
        return Attempt.subscriptionsOf(attempt.plan(), cluster).stream().anyMatch(subscription -> subscription.annotation(MISSING_APIS).orElse("").equals("fail"));
    }
}
