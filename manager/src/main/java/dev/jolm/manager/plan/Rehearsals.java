package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.manager.bundle.Refusals;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.model.Resource;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.plan.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Collects the findings of one check, turning the API server's refusals into some of them. */
final class Rehearsals {
    private final OperatorGroup group;
    private final boolean namespaceAbsent;
    private final List<Finding> findings = new ArrayList<>();
    private final List<CrdOutcome> crds = new ArrayList<>();

    /** @param namespaceAbsent whether the namespace is yet to be made, as it may be in a preview */
    Rehearsals(OperatorGroup group, boolean namespaceAbsent) {
        this.namespaceAbsent = namespaceAbsent;
        this.group = group;
    }

    List<Finding> findings() {
        return findings;
    }

    List<CrdOutcome> crds() {
        return crds;
    }

    void add(CrdOutcome change) {
        crds.add(change);
        findings.addAll(change.findings());
    }

    void add(Finding finding) {
        findings.add(finding);
    }

    /** Runs a request that writes nothing. A passing error ends the whole attempt. */
    void run(Planned planned, Resource object, Runnable request, Predicate<ApiException> harmless) {
        try {
            request.run();
        } catch (ApiException e) {
            if (harmless.test(e) || (namespaceAbsent && e.isNotFound())) {
                return;
            }
            if (e.isTransient()) {
                throw e;
            }
            add(Refusals.of(e, object, planned.name(), group));
        }
    }
}
