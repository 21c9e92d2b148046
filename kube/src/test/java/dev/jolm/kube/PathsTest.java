package dev.jolm.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.model.Key;
import dev.jolm.model.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathsTest {
    @Test
    void addressesCoreAndGroupedKinds() {
        assertThat(Paths.of(Types.CONFIG_MAP, new Key("ns", "a b")))
                .isEqualTo("/api/v1/namespaces/ns/configmaps/a%20b");
        assertThat(Paths.of(Types.CLUSTER_ROLE, new Key("ignored", "a")))
                .isEqualTo("/apis/rbac.authorization.k8s.io/v1/clusterroles/a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "a/b"})
    void rejectsANameThatIsNoPathSegment(String name) {
        assertThatThrownBy(() -> Paths.of(Types.CONFIG_MAP, new Key("ns", name)))
                .isInstanceOfSatisfying(
                        ApiException.class, e -> assertThat(e.isInvalid()).isTrue());
    }

    @Test
    void escapesTheValuesOfFieldSelectors() {
        assertThat(Paths.of(Types.CONFIG_MAP, Selection.of(new Key("", "a,b"))))
                .isEqualTo("/api/v1/configmaps?fieldSelector=metadata.name%3Da%5C%2Cb&");
    }
}
