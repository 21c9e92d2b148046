package dev.jolm.engine.preview;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.jolm.api.Problem;
import dev.jolm.engine.permission.PermissionChange;
import java.util.List;

/**
 * What a Subscription or a waiting InstallPlan would do to the cluster as it is now. Where an upgrade passes through
 * several releases, it covers all of them, and shows each object as the last one that writes it leaves it.
 *
 * @param operators in the order of their installing; none if nothing would change
 * @param plans one for each step
 * @param fingerprint those of the plans, separated by commas
 * @param crds only those that are new or change
 * @param objects all but CRDs, InstallPlans and the operators' own CSVs; only those that are made, changed or removed
 * @param problems what would stop the change
 * @param notes what is held back or deprecated, and what could not be checked
 */
@JsonInclude(Include.ALWAYS)
public record ChangePreview(
        String namespace,
        List<OperatorChange> operators,
        List<PlanPreview> plans,
        String fingerprint,
        ImageChange images,
        List<CrdChange> crds,
        List<ObjectChange> objects,
        PermissionChange permissions,
        List<Problem> problems,
        List<Problem> notes) {
    /** The reason of a problem that passes by itself within moments, such as a bundle that is being fetched. */
    public static final String IN_PROGRESS = "InProgress";

    /** The preview of a Subscription or plan that installs nothing. */
    public static ChangePreview unchanged(String namespace, List<Problem> problems, List<Problem> notes) {
        return new ChangePreview(
                namespace,
                List.of(),
                List.of(),
                "",
                ImageChange.NONE,
                List.of(),
                List.of(),
                new PermissionChange(List.of(), List.of()),
                problems,
                notes);
    }

    public boolean isRefused() {
        return !problems.isEmpty();
    }

    public boolean changesNothing() {
        return operators.isEmpty();
    }
}
