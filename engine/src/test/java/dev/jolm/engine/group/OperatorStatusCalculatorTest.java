package dev.jolm.engine.group;

import static dev.jolm.engine.group.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorStatusCalculatorTest {
    @Test
    void listsComponentsInOrderWithTheirConditions() {
        List<Resource> components = List.of(
                object("{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: a}}"),
                object(
                        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d, namespace: a}, status: {conditions: [{type: Available, status: 'False', reason: Slow}]}}"),
                Fixtures.csv(
                        "a",
                        "status: {phase: Installing, reason: InstallWaiting, message: m, conditions: [{phase: Pending}]}"));

        assertThat(Json.tree(OperatorStatusCalculator.of("operators.coreos.com/p.a", components)))
                .isEqualTo(Yaml.object("""
                components:
                  labelSelector: {matchExpressions: [{key: operators.coreos.com/p.a, operator: Exists}]}
                  refs:
                  - {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, namespace: a, name: a.v1, conditions: [{type: Installing, status: 'True', reason: InstallWaiting, message: m}]}
                  - {apiVersion: apps/v1, kind: Deployment, namespace: a, name: d, conditions: [{type: Available, status: 'False', reason: Slow}]}
                  - {apiVersion: v1, kind: Secret, namespace: a, name: s}
                """));
    }

    @Test
    void aLongNameIsCutAndLosesItsTrailingPunctuation() {
        assertThat(OperatorComponentLabel.of("etcd", "team")).isEqualTo("operators.coreos.com/etcd.team");
        assertThat(OperatorComponentLabel.of("p".repeat(62), "team"))
                .isEqualTo("operators.coreos.com/" + "p".repeat(62));
    }

    @Test
    void oddPackageNamesMakeNoLabelOrNoOperator() {
        assertThat(OperatorComponentLabel.isValid(OperatorComponentLabel.of("two words", "a")))
                .isFalse();
        assertThat(OperatorComponentLabel.isValid(OperatorComponentLabel.of("Snake_Case", "a")))
                .isTrue();
        assertThat(OperatorComponentLabel.operator(OperatorComponentLabel.of("Snake_Case", "a")))
                .isEmpty();
    }
}
