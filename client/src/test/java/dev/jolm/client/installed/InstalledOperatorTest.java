package dev.jolm.client.installed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class InstalledOperatorTest {
    private final Subscription subscription = Subscription.of(
            Yaml.object("{metadata: {name: app, namespace: a}, spec: {name: app}, status: {currentCSV: v3}}"));

    @Test
    void theCsvsOfAnUpgradeAreNewestFirst() {
        assertThat(csvNames(csv("v1", "", ""), csv("v2", "v1", ""), csv("v3", "v2", "")))
                .containsExactly("v3", "v2", "v1");
    }

    @Test
    void aCsvThatARollbackHasWithdrawnIsNotTheNewest() {
        assertThat(csvNames(csv("v2", "", ""), csv("v3", "v2", "jolm.dev/withdrawn-for: v2")))
                .containsExactly("v2", "v3");
    }

    private List<String> csvNames(ClusterServiceVersion... csvs) {
        List<InstalledOperator> operators = InstalledOperator.among(List.of(subscription), List.of(csvs));
        assertThat(operators).hasSize(1);
        return operators.get(0).csvs().stream().map(Resource::name).toList();
    }

    private static ClusterServiceVersion csv(String name, String replaces, String annotation) {
        return ClusterServiceVersion.of(Yaml.object(
                "{metadata: {name: %1$s, uid: %1$s, namespace: a, annotations: {%3$s}}, spec: {replaces: '%2$s'}}"
                        .formatted(name, replaces, annotation)));
    }
}
