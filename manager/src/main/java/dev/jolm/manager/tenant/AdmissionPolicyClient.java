package dev.jolm.manager.tenant;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import java.util.List;
import java.util.Optional;

/**
 * Reads, writes and probes admission policies. It avoids server-side apply, which would keep an exemption that someone
 * added.
 */
record AdmissionPolicyClient(KubeClient kube, ObjectWriter writer) {
    static final List<ApiType> KINDS =
            List.of(ConditionOverrideAdmissionPolicy.POLICY, ConditionOverrideAdmissionPolicy.BINDING);

    /** Whether the policy and its binding exist and exactly match the desired state. */
    boolean isCurrent(ObjectNode policy) {
        return isCurrent(ConditionOverrideAdmissionPolicy.POLICY, policy)
                && isCurrent(ConditionOverrideAdmissionPolicy.BINDING, binding(policy));
    }

    void write(ObjectNode policy) {
        IndependentWriteRunner.run(
                () -> write(ConditionOverrideAdmissionPolicy.POLICY, policy),
                () -> write(ConditionOverrideAdmissionPolicy.BINDING, binding(policy)));
    }

    void delete(String name) {
        KINDS.forEach(type -> kube.get(type, ObjectKey.cluster(name)).ifPresent(writer::delete));
    }

    /** An API server enforces a new policy after about a second, or never if its admission plugin is disabled. */
    boolean rejects(ApiType type, ObjectNode probe) {
        try {
            kube.dryRun().create(type, probe);
            return false;
        } catch (ApiException e) {
            if (e.code() == TrustedInstallerAdmissionPolicies.PROBE_REJECTED || e.isConflict()) {
                return !e.isConflict();
            }
            throw e;
        }
    }

    private boolean isCurrent(ApiType type, ObjectNode wanted) {
        return live(type, wanted).filter(live -> matches(live, wanted)).isPresent();
    }

    private void write(ApiType type, ObjectNode wanted) {
        Optional<KubeObject> live = live(type, wanted);
        if (live.isEmpty()) {
            writer.create(wanted);
        } else if (!matches(live.get(), wanted)) {
            ObjectNode patch = wanted.deepCopy();
            patch.set("spec", Json.mergePatch(live.get().json().path("spec"), wanted.path("spec")));
            writer.patch(live.get(), patch);
        }
    }

    private Optional<KubeObject> live(ApiType type, ObjectNode wanted) {
        return kube.get(type, new KubeObject(wanted).key());
    }

    /** The label is required for the object to be watched. */
    private static boolean matches(KubeObject live, ObjectNode wanted) {
        return live.json().path("spec").equals(wanted.path("spec"))
                && live.label(Labels.MANAGED).equals(Optional.of("true"));
    }

    private static ObjectNode binding(ObjectNode policy) {
        return TrustedInstallerAdmissionPolicies.binding(new KubeObject(policy).name());
    }
}
