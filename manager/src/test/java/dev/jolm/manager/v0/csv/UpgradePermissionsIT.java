package dev.jolm.manager.v0.csv;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class UpgradePermissionsIT {
    private static final String PERMISSIONS =
            "[{serviceAccountName: $NS-app, rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}]";

    @Test
    void anUpgradeDoesNotRollOutOnTheBindingsOfTheReleaseThatItReplaces(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").set("/spec/install/spec/clusterPermissions", PERMISSIONS);
        TestBundle v2 =
                tenant.bundle("app", "2.0.0").replaces(v1).set("/spec/install/spec/clusterPermissions", PERMISSIONS);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        // Preflight's dry runs pass, so the InstallPlan stops after it has created the CSV.
        KubeObject policy = tenant.apply("""
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NS},
                 spec: {matchConstraints: {resourceRules: [{apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [clusterrolebindings]}]},
                        validations: [{expression: "object.metadata.name != '$NS-probe' && (request.dryRun || !object.metadata.name.startsWith('$NS-'))"}]}}
                """);
        KubeObject binding = tenant.apply("""
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS},
                 spec: {policyName: $NS, validationActions: [Deny]}}
                """);
        ObjectNode probe = RbacObjectHelpers.bind(
                BuiltInTypes.CLUSTER_ROLE_BINDING.newObject("", tenant.namespace() + "-probe"),
                BuiltInTypes.CLUSTER_ROLE,
                "view",
                List.of());
        await().untilAsserted(() -> assertThatThrownBy(
                        () -> ManagerExtension.kube().dryRun().create(BuiltInTypes.CLUSTER_ROLE_BINDING, probe))
                .hasMessageContaining("denied request"));

        catalog.publish(v1, v2);
        awaitCondition(tenant, v1, "Ready", "denied request");
        ManagerExtension.settle();

        tenant.awaitCsv(v2.name(), CsvPhase.Pending, "RequirementsNotMet");
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v1.name())).isPresent();
        tenant.delete(ConditionOverrideAdmissionPolicy.BINDING, binding.name());
        tenant.delete(ConditionOverrideAdmissionPolicy.POLICY, policy.name());
        awaitReady(tenant, v2);
    }
}
