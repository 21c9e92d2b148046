package dev.jolm.engine.preview;

import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One InstallPlan of a change.
 *
 * @param step starts at 1, as in {@link ReleasePreview}
 * @param digests the bundle digest of each release, by name
 * @param targets a description of the target namespaces
 * @param approvalReason why it requires approval; empty if it does not
 * @param newPermissions the permissions for which {@code jolm.dev/hold-new-permissions} holds it, if any
 * @param removedFields the CRD fields in which it drops user data, each as {@code CRD:path}
 */
public record InstallPlanPreview(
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

    /** For example {@code the InstallPlan for app.v2.0.0}. */
    public String describe() {
        return "the InstallPlan for " + String.join(", ", digests.keySet());
    }
}
