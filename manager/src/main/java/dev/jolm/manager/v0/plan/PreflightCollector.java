package dev.jolm.manager.v0.plan;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.crd.CrdGateResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Collects the results of one check. Checks run in parallel, and separate collectors keep the order of findings stable.
 */
final class PreflightCollector {
    private final PlanAttemptContext context;
    private final String release;
    private final List<PlanFinding> findings = new ArrayList<>();
    private final List<CrdGateResult> crds = new ArrayList<>();

    PreflightCollector(PlanAttemptContext context, String release) {
        this.context = context;
        this.release = release;
    }

    List<PlanFinding> findings() {
        return findings;
    }

    List<CrdGateResult> crds() {
        return crds;
    }

    void add(CrdGateResult change) {
        crds.add(change);
        findings.addAll(change.findings());
    }

    void add(PlanFinding finding) {
        findings.add(finding);
    }

    /**
     * Runs a dry-run request and records a rejection. NotFound is ignored if the namespace does not exist yet, as in a
     * preview.
     */
    void dryRun(Resource object, Runnable request, Predicate<ApiException> harmless) {
        try {
            request.run();
        } catch (ApiException e) {
            boolean namespaceAbsent = context.builtIn()
                    .namespaces
                    .get(ObjectKey.cluster(context.group().namespace()))
                    .isEmpty();
            if (!harmless.test(e) && !(namespaceAbsent && e.isNotFound())) {
                add(context.rejected(e, object, release));
            }
        }
    }
}
