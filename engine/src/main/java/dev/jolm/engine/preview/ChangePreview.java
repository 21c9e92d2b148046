package dev.jolm.engine.preview;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.jolm.api.Problem;
import dev.jolm.engine.permission.PermissionDiff;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a Subscription or a pending InstallPlan would do to the cluster in its current state. A multi-step upgrade is
 * covered in full, and each object is shown in its final state.
 *
 * @param operators in install order; empty if nothing would change
 * @param plans one per step
 * @param fingerprint the InstallPlans' fingerprints, separated by commas
 * @param crds only new and changed CRDs
 * @param objects the objects that are created, updated or deleted, except CRDs, InstallPlans and the operators' own
 *     CSVs
 * @param problems what would block the change
 * @param notes what is held back or deprecated, and what could not be checked
 */
@JsonInclude(Include.ALWAYS)
public record ChangePreview(
        String namespace,
        List<ReleasePreview> operators,
        List<InstallPlanPreview> plans,
        String fingerprint,
        ImageChangePreview images,
        List<CrdChangePreview> crds,
        List<ObjectChangePreview> objects,
        PermissionDiff permissions,
        List<Problem> problems,
        List<Problem> notes) {
    /** The reason for a transient problem, such as a bundle that is still being fetched. */
    public static final String IN_PROGRESS = "InProgress";

    /** The reason of a note about an upgrade along an edge that the Subscription adds. */
    public static final String EDGE_ADDED = "UpgradeEdgeAdded";

    /** The reason of a note about an invalid release that an upgrade passes over. */
    public static final String RELEASE_SKIPPED = "ReleaseSkipped";

    /** The preview of a Subscription or InstallPlan that installs nothing. */
    public static ChangePreview unchanged(String namespace, List<Problem> problems, List<Problem> notes) {
        return new ChangePreview(
                namespace,
                List.of(),
                List.of(),
                "",
                ImageChangePreview.NONE,
                List.of(),
                List.of(),
                new PermissionDiff(List.of(), List.of()),
                problems,
                notes);
    }

    /** The preview of new settings for the Deployments of the running release. */
    public static ChangePreview ofSettings(
            String namespace, ImageChangePreview images, List<ObjectChangePreview> deployments, List<Problem> notes) {
        return new ChangePreview(
                namespace,
                List.of(),
                List.of(),
                "",
                images,
                List.of(),
                deployments,
                new PermissionDiff(List.of(), List.of()),
                List.of(),
                notes);
    }

    /** Whether it installs no release, but changes the Deployments of the running one. */
    public boolean reconfigures() {
        return operators.isEmpty() && !objects.isEmpty();
    }

    public ChangePreview withNotes(List<Problem> more) {
        return new ChangePreview(
                namespace,
                operators,
                plans,
                fingerprint,
                images,
                crds,
                objects,
                permissions,
                problems,
                Stream.concat(notes.stream(), more.stream()).toList());
    }

    public boolean isRefused() {
        return !problems.isEmpty();
    }

    public boolean changesNothing() {
        return operators.isEmpty();
    }
}
