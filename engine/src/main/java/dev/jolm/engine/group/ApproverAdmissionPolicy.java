package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.InstallPlanApproval;
import dev.jolm.api.v0.InstallPlan;
import java.util.List;

/** The admission policy that lets a user name nobody else as the approver of an InstallPlan. */
public final class ApproverAdmissionPolicy {
    public static final String NAME = "installplan-approvers.jolm.dev";

    private static final String APPROVER = "%s.metadata.?annotations[?'" + InstallPlanApproval.USER + "'].orValue('')";
    private static final String APPROVED = "(dyn(%s).?spec.?approved.orValue(false) == true)";

    private ApproverAdmissionPolicy() {}

    /** The policy and its binding. They are garbage collected with the InstallPlan CRD. */
    public static List<ObjectNode> objects(Resource crd) {
        String approver = APPROVER.formatted("object");
        String approves = APPROVED.formatted("object") + " && !" + APPROVED.formatted("oldObject");
        ObjectNode spec = Json.object();
        spec.putArray("matchConditions")
                .addObject()
                .put("name", "names-an-approver")
                .put("expression", approver + " != ''");
        spec.putArray("validations")
                .addObject()
                .put(
                        "expression",
                        approver + " == (" + approves + " ? request.userInfo.username : "
                                + APPROVER.formatted("oldObject") + ")")
                .put("reason", "Forbidden")
                .put(
                        "message",
                        "the annotation " + InstallPlanApproval.USER
                                + " must name the user who sets spec.approved, in the same request; remove it, or use 'jolm approve'");
        return ConditionOverrideAdmissionPolicy.onUpdates(NAME, InstallPlan.TYPE, spec, crd);
    }
}
