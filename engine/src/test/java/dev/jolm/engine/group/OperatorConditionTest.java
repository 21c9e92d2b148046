package dev.jolm.engine.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.yaml.Yaml;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorConditionTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # override, the operator's own, blocked
            '',      '',      false
            '',      True,    false
            '',      Unknown, false
            '',      False,   true
            True,    False,   false
            False,   True,    true
            Unknown, '',      true
            """)
    void anOverrideDecidesAlone(String override, String own, boolean blocked) {
        Optional<String> obstacle = UpgradeableConditionEvaluator.blockingReason(
                condition("spec: {overrides: [%s], conditions: [%s]}".formatted(entry(override), entry(own))));

        assertThat(obstacle.isPresent()).isEqualTo(blocked);
        obstacle.ifPresent(message -> assertThat(message).contains("migrating", "spec.overrides"));
    }

    @Test
    void aWithdrawnEntryNeitherBlocksNorStays() {
        OperatorCondition condition = condition(
                "{metadata: {generation: 3}, spec: {conditions: [{type: Other, status: 'True'}]}, status: {conditions: ["
                        + entry("False") + "]}}");

        assertThat(UpgradeableConditionEvaluator.blockingReason(condition)).isEmpty();
        assertThat(OperatorConditionRenderer.status(condition).conditions())
                .containsExactly(new Condition("Other", "True", "", "", "", 3L));
    }

    @Test
    void listsClusterAccountsFirstOrElseTheDefaultOne() {
        ClusterServiceVersion csv = Fixtures.csv(
                "home",
                "spec: {install: {spec: {deployments: [{name: d}], permissions: [{serviceAccountName: a}, {serviceAccountName: b}], clusterPermissions: [{serviceAccountName: b}]}}}");

        assertThat(OperatorConditionRenderer.condition(csv).get("spec"))
                .isEqualTo(Yaml.object("{deployments: [d], serviceAccounts: [b, a, b]}"));
        assertThat(OperatorConditionRenderer.condition(Fixtures.csv("home", "spec: {}"))
                        .get("spec"))
                .isEqualTo(Yaml.object("serviceAccounts: [default]"));
    }

    private static String entry(String status) {
        return status.isEmpty() ? "" : "{type: Upgradeable, status: '" + status + "', message: migrating}";
    }

    private static OperatorCondition condition(String yaml) {
        return OperatorCondition.of(Yaml.object(yaml));
    }
}
