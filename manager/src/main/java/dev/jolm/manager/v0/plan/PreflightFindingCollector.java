package dev.jolm.manager.v0.plan;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Collects the results of one check. Checks run in parallel, and separate collectors keep the order of findings stable.
 */
final class PreflightFindingCollector {
    private final InstallPlanExecutionContext context;
    private final String release;
    private final List<InstallPlanProblem> findings = new ArrayList<>();
    private final List<CrdWriteCheckResult> crds = new ArrayList<>();

    PreflightFindingCollector(InstallPlanExecutionContext context, String release) {
        this.context = context;
        this.release = release;
    }

    List<InstallPlanProblem> findings() {
        return findings;
    }

    List<CrdWriteCheckResult> crds() {
        return crds;
    }

    void add(CrdWriteCheckResult change) {
        crds.add(change);
        findings.addAll(change.findings());
    }

    void add(InstallPlanProblem finding) {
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
