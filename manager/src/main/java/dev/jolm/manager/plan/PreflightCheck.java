package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.planner.plan.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Collects the results of one check of a release. Each check has its own, which keeps their order whichever ends first. */
final class PreflightCheck {
    private final PlanContext context;
    private final String release;
    private final List<Finding> findings = new ArrayList<>();
    private final List<CrdOutcome> crds = new ArrayList<>();

    PreflightCheck(PlanContext context, String release) {
        this.context = context;
        this.release = release;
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

    /** Makes a request that writes nothing, and records its rejection. In a preview, the namespace may not exist yet. */
    void dryRun(Resource object, Runnable request, Predicate<ApiException> harmless) {
        try {
            request.run();
        } catch (ApiException e) {
            boolean namespaceAbsent = context.cluster()
                    .builtIn
                    .namespaces
                    .get(Key.cluster(context.group().namespace()))
                    .isEmpty();
            if (!harmless.test(e) && !(namespaceAbsent && e.isNotFound())) {
                add(context.rejected(e, object, release));
            }
        }
    }
}
