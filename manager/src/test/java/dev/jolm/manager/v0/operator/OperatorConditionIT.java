package dev.jolm.manager.v0.operator;

import static dev.jolm.api.v0.OperatorCondition.TYPE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(ManagerExtension.class)
class OperatorConditionIT {
    private static final String HOLD =
            "spec: {conditions: [{type: Upgradeable, status: 'False', reason: Migrating, message: moving data, lastTransitionTime: '2026-01-01T00:00:00Z'}]}";
    private static final String OVERRIDE =
            "spec: {overrides: [{type: Upgradeable, status: 'True', reason: Urgent, message: go}]}";

    @ParameterizedTest
    @ValueSource(strings = {"spec: {conditions: null}", OVERRIDE})
    void anOperatorHoldsItsUpgradeUntilItOrAnAdministratorLetsGo(String release, Tenant home) {
        TestBundle first = install(home);
        TestBundle second = home.bundle("a", "2.0.0").replaces(first);
        await().ignoreException(ApiException.class).untilAsserted(() -> patchAsOperator(home, first, HOLD));
        home.eventually(
                TYPE,
                first.name(),
                condition -> assertThat(condition
                                .rawCondition("Upgradeable")
                                .path("observedGeneration")
                                .asLong())
                        .isEqualTo(condition.generation()));

        home.applyByHand(second);
        assertThat(home.awaitCsv(second.name(), CsvPhase.Pending, "OperatorConditionNotUpgradeable")
                        .status()
                        .message())
                .contains("moving data");

        home.patch(TYPE, first.name(), release);
        home.awaitCsv(second.name(), CsvPhase.Succeeded);
        home.awaitGone(TYPE, first.name());
    }

    @Test
    void anOperatorCannotTouchTheOverrides(Tenant home) {
        TestBundle bundle = install(home);

        await().untilAsserted(() -> {
            home.patch(TYPE, bundle.name(), OVERRIDE);
            assertThatThrownBy(() -> patchAsOperator(home, bundle, "spec: {overrides: null}"))
                    .hasMessageContaining("may not change spec.overrides");
        });
        assertThatThrownBy(() -> patchAsOperator(home, bundle, "spec: {serviceAccounts: [other]}"))
                .hasMessageContaining("spec.serviceAccounts");
        assertThat(patchAsOperator(home, bundle, HOLD).json().at("/spec/conditions"))
                .hasSize(1);

        home.delete(ConditionOverrideAdmissionPolicy.BINDING, ConditionOverrideAdmissionPolicy.NAME);
        home.get(ConditionOverrideAdmissionPolicy.BINDING, ConditionOverrideAdmissionPolicy.NAME);
    }

    @Test
    void itAndItsRbacComeBackInAnyPhase(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        KubeObject csv = home.applyByHand(bundle);
        home.get(BuiltInTypes.ROLE_BINDING, bundle.name());

        home.patch(TYPE, bundle.name(), "spec: {deployments: [other]}");
        home.patch(BuiltInTypes.ROLE, bundle.name(), "rules: []");
        home.eventually(
                TYPE,
                bundle.name(),
                condition -> assertThat(condition.text("/spec/deployments/0")).isEqualTo(bundle.packageName()));
        home.eventually(
                BuiltInTypes.ROLE,
                bundle.name(),
                role -> assertThat(role.text("/rules/0/resourceNames/0")).isEqualTo(bundle.name()));

        home.delete(TYPE, bundle.name());
        KubeObject again = home.get(TYPE, bundle.name());
        assertThat(again.owners()).containsExactly(OwnerReference.controlling(csv));
        home.eventually(
                BuiltInTypes.ROLE_BINDING,
                bundle.name(),
                binding -> assertThat(binding.owners()).containsExactly(OwnerReference.controlling(again)));
    }

    private static TestBundle install(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.ownNamespaceGroup().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        home.get(TYPE, bundle.name());
        return bundle;
    }

    private static KubeObject patchAsOperator(Tenant home, TestBundle bundle, String yaml) {
        return ManagerExtension.kube()
                .as(new ObjectKey(home.namespace(), bundle.packageName()))
                .patch(TYPE, new ObjectKey(home.namespace(), bundle.name()), Yaml.object(yaml));
    }
}
