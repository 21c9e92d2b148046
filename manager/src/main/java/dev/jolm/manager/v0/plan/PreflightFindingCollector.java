package dev.jolm.manager.v0.plan;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Collects the results of one check. Checks run in parallel, and separate collectors keep the order of findings stable.
 */
final class PreflightFindingCollector {
    /** Whether these fields of a Service are valid depends on the cluster's networks, and on other Services. */
    private static final Pattern ALLOCATED = Pattern.compile("(?i)nodePort|clusterIP|ipFamil");

    private final InstallPlanExecutionContext context;
    private final String release;
    private final List<InstallPlanProblem> findings = new ArrayList<>();
    private final List<CrdWriteCheckResult> crds = new ArrayList<>();
    private Optional<InstallPlanProblem> defect = Optional.empty();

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

    /** Adds a finding that only another bundle can fix, and no change to the cluster or the Subscription. */
    void addDefect(InstallPlanProblem finding) {
        add(finding);
        defect = defect.or(() -> Optional.of(finding));
    }

    Optional<InstallPlanProblem> defect() {
        return defect;
    }

    /** Whether the API server's own validation rejected an object, and not a policy, quota, permission or allocator. */
    static boolean isInvalidObject(ApiException rejection) {
        return rejection.code() == 422
                && !rejection.isAdmissionDenial()
                && !ALLOCATED.matcher(rejection.getMessage()).find();
    }

    /**
     * Runs a dry-run request and records a rejection. NotFound is ignored if the namespace does not exist yet, as in a
     * preview.
     */
    void dryRun(Resource object, Runnable request, Predicate<ApiException> harmless) {
        dryRun(object, request, harmless, () -> false);
    }

    /** @param asPublished whether an invalid object is the bundle's fault, and not that of settings or a live object */
    void dryRun(Resource object, Runnable request, Predicate<ApiException> harmless, BooleanSupplier asPublished) {
        try {
            request.run();
        } catch (ApiException e) {
            boolean namespaceAbsent = context.builtIn()
                    .namespaces
                    .get(ObjectKey.cluster(context.group().namespace()))
                    .isEmpty();
            if (!harmless.test(e) && !(namespaceAbsent && e.isNotFound())) {
                InstallPlanProblem finding = context.rejected(e, object, release);
                if (isInvalidObject(e) && asPublished.getAsBoolean()) {
                    addDefect(finding);
                } else {
                    add(finding);
                }
            }
        }
    }
}
