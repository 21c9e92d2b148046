package dev.jolm.engine.preview;

import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One InstallPlan of a change.
 *
 * @param step counts from 1, as in {@link OperatorChange}
 * @param digests each release's name, and the digest of its bundle
 * @param targets the namespaces that its operators serve, in words
 * @param approvalReason why it waits for approval; empty if it does not
 * @param newPermissions those for which {@code jolm.dev/hold-new-permissions} holds it; else empty
 * @param removedFields those of CRDs in which it drops users' values, each as {@code CRD:path}
 */
public record PlanPreview(
        int step,
        String fingerprint,
        Map<String, String> digests,
        String targets,
        String approvalReason,
        String newPermissions,
        List<String> removedFields) {

    public static Map<String, String> digestsOf(List<ResolvedRelease> releases) {
        Map<String, String> digests = new TreeMap<>();
        releases.forEach(release -> digests.put(release.name(), release.bundle().digest()));
        return digests;
    }

    public boolean needsApproval() {
        return !approvalReason.isEmpty();
    }

    /** As in {@code the InstallPlan for app.v2.0.0}. */
    public String describe() {
        return "the InstallPlan for " + String.join(", ", digests.keySet());
    }
}
