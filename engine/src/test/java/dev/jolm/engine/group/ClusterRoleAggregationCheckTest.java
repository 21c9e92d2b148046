package dev.jolm.engine.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterRoleAggregationCheckTest {
    private static final String SELECTS = "aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: view}}]}";
    private static final String RULES = "rules: [{resources: [widgets]}]";
    private static final Map<String, String> STATES = Map.of(
            "written",
            RULES,
            "aggregated",
            SELECTS + ", " + RULES,
            "behind",
            SELECTS + ", rules: [{resources: [pods]}]",
            "empty",
            SELECTS,
            "customised",
            "rules: [{resources: [pods]}]");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            written    | aggregated | aggregated |
                       | aggregated | aggregated | ClusterRole api has not been written
            customised | aggregated | aggregated | ClusterRole api has not been written
            written    | aggregated |            | ClusterRole group has not been written
            written    | aggregated | customised | ClusterRole group has not been written
            written    | behind     | aggregated | Kubernetes has not aggregated ClusterRole api into view
            written    | aggregated | empty      | Kubernetes has not aggregated ClusterRole api into group
            written    | empty      | empty      |
            written    | customised | aggregated |
            written    |            | aggregated |
            """)
    void waitsOnlyForWhatThisClusterWillDo(String api, String view, String group, String pending) {
        Map<String, KubeObject> live = new HashMap<>();
        Optional.ofNullable(api).ifPresent(state -> live.put("api", role("api", state)));
        Optional.ofNullable(view).ifPresent(state -> live.put("view", role("view", state)));
        Optional.ofNullable(group).ifPresent(state -> live.put("group", role("group", state)));

        var roles = new ClusterRoleAggregationCheck(
                List.of(role("api", "written")),
                List.of(role("group", "empty")),
                name -> Optional.ofNullable(live.get(name)));

        assertThat(roles.pending().map(ClusterRoleAggregationCheck.PendingRole::message))
                .isEqualTo(Optional.ofNullable(pending));
    }

    @ParameterizedTest
    @CsvSource({"view, edit", "view edit, admin", "view edit admin,"})
    void followsTheRulesFromViewThroughEditToAdmin(String reached, String pending) {
        Map<String, KubeObject> live = new HashMap<>(Map.of("api", role("api", "written")));
        Map.of("view", "edit", "edit", "admin", "admin", "none")
                .forEach((name, next) -> live.put(name, new KubeObject(Yaml.object("""
                        metadata: {name: %s, labels: {to: %s}}
                        aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: %s}}]}
                        rules: [{resources: [%s]}]
                        """.formatted(
                                name, next, name, reached.contains(name) ? "widgets" : "pods")))));

        var roles = new ClusterRoleAggregationCheck(
                List.of(live.get("api")), List.of(), name -> Optional.ofNullable(live.get(name)));

        assertThat(roles.pending().map(ClusterRoleAggregationCheck.PendingRole::role))
                .isEqualTo(Optional.ofNullable(pending));
        roles.pending().ifPresent(next -> {
            KubeObject whole = live.get(next.role());
            assertThat(next.mayBeSatisfiedBy(whole)).isFalse();
            whole.json().withArray("rules").addAll(live.get("api").json().withArray("rules"));
            assertThat(next.mayBeSatisfiedBy(whole)).isTrue();
        });
    }

    private static KubeObject role(String name, String state) {
        return new KubeObject(
                Yaml.object("{metadata: {name: %s, labels: {to: view}}, %s}".formatted(name, STATES.get(state))));
    }
}
