package dev.jolm.engine.group;

import static dev.jolm.engine.group.Fixtures.NOW;
import static dev.jolm.engine.group.Fixtures.group;
import static dev.jolm.engine.group.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorGroupStatusCalculatorTest {
    private static final List<KubeObject> NAMESPACES = List.of(
            object("metadata: {name: a, labels: {tier: web}}"),
            object("metadata: {name: b, labels: {tier: db}}"),
            object("metadata: {name: c}"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                            | ['']
            {selector: {}}                                                                | ['']
            {targetNamespaces: [z, a, z], selector: {matchLabels: {tier: db}}}            | [a, z]
            {selector: {matchLabels: {tier: db}}}                                         | [b]
            {selector: {matchLabels: {tier: none}}}                                       | []
            {selector: {matchExpressions: [{key: tier, operator: In, values: [web, db]}]}} | [a, b]
            {selector: {matchExpressions: [{key: tier, operator: NotIn, values: [web]}]}} | [b, c]
            {selector: {matchExpressions: [{key: tier, operator: Exists}]}}               | [a, b]
            {selector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}}         | [c]
            """)
    void resolvesTargets(String spec, String expected) {
        OperatorGroup.Status status = status(group("a", Yaml.object(spec)), NOW);

        assertThat(status.namespaces())
                .isEqualTo(Json.texts(Yaml.object("list: " + expected).get("list")));
        assertThat(status.conditions()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {targetNamespaces: [a, ""]}                                                | InvalidTargetNamespace | omit the list
            {targetNamespaces: ["a,b"]}                                                | InvalidTargetNamespace | "a,b"
            {selector: {matchExpressions: [{key: k, operator: Equals, values: [v]}]}}  | InvalidSelector        | "Equals"
            {selector: {matchExpressions: [{key: k, operator: In}]}}                   | InvalidSelector        | requires values
            {selector: {matchExpressions: [{key: k, operator: Exists, values: [v]}]}}  | InvalidSelector        | must not have values
            {selector: {matchLabels: {"a b": c}}}                                      | InvalidSelector        | label key
            {selector: {matchLabels: {a: "b c"}}}                                      | InvalidSelector        | label value
            {serviceAccountName: gone}                                                 | ServiceAccountNotFound | a/gone
            """)
    void aFaultIsAConditionAndLeavesTheLastTargets(String spec, String reason, String words) {
        OperatorGroup edited = OperatorGroup.of(group("a", "b").json().set("spec", Yaml.object(spec)));

        OperatorGroup.Status status = status(edited, NOW);

        assertThat(status.namespaces()).containsExactly("b");
        assertThat(status.conditions()).singleElement().satisfies(condition -> {
            assertThat(condition.reason()).isEqualTo(reason);
            assertThat(condition.message()).contains(words);
        });
        assertThat(OperatorGroupLookupResult.of("a", List.of(Fixtures.settled(edited))))
                .isEqualTo(new OperatorGroupLookupResult.Unusable(
                        reason, status.conditions().get(0).message()));
    }

    @Test
    void aMalformedNameIsAMissingNamespaceWithAWarning() {
        OperatorGroup group = group("a", Yaml.object("targetNamespaces: [a, No_Such]"));

        OperatorGroup.Status status = status(group, NOW);

        assertThat(status.namespaces()).containsExactly("No_Such", "a");
        assertThat(status.conditions())
                .singleElement()
                .asString()
                .contains("InvalidTargetNamespace", "No_Such", "missing namespace");
        assertThat(OperatorGroupLookupResult.of("a", List.of(Fixtures.settled(group))))
                .isInstanceOf(OperatorGroupLookupResult.Usable.class);
    }

    @Test
    void aStatusInAnotherOrderIsLeftAlone() {
        OperatorGroup group =
                OperatorGroup.of(Fixtures.with(group("a", "a", "b"), "/status", Yaml.object("namespaces: [b, a]")));

        assertThat(status(group, NOW.plusSeconds(60))).isEqualTo(group.status());
    }

    @Test
    void lastUpdatedMovesWithTheTargets() {
        OperatorGroup edited = OperatorGroup.of(group("a", "b").json().set("spec", Json.object()));

        assertThat(status(edited, NOW.plusSeconds(60)).lastUpdated()).isEqualTo("2026-01-02T03:05:05Z");
    }

    private static OperatorGroup.Status status(OperatorGroup group, Instant now) {
        return OperatorGroupStatusCalculator.of(group, List.of(group), Optional.empty(), () -> NAMESPACES, now);
    }
}
