package dev.jolm.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiPathsTest {
    @Test
    void addressesCoreAndGroupedKinds() {
        assertThat(ApiPaths.of(BuiltInTypes.CONFIG_MAP, new ObjectKey("ns", "a b")))
                .isEqualTo("/api/v1/namespaces/ns/configmaps/a%20b");
        assertThat(ApiPaths.of(BuiltInTypes.CLUSTER_ROLE, new ObjectKey("ignored", "a")))
                .isEqualTo("/apis/rbac.authorization.k8s.io/v1/clusterroles/a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "a/b"})
    void rejectsANameThatIsNoPathSegment(String name) {
        assertThatThrownBy(() -> ApiPaths.of(BuiltInTypes.CONFIG_MAP, new ObjectKey("ns", name)))
                .isInstanceOfSatisfying(
                        ApiException.class, e -> assertThat(e.isInvalid()).isTrue());
    }

    @Test
    void escapesTheValuesOfFieldSelectors() {
        assertThat(ApiPaths.of(BuiltInTypes.CONFIG_MAP, ListOptions.of(new ObjectKey("", "a,b"))))
                .isEqualTo("/api/v1/configmaps?fieldSelector=metadata.name%3Da%5C%2Cb&");
    }
}
