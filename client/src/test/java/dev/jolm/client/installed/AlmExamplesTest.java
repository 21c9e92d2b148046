package dev.jolm.client.installed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlmExamplesTest {
    private static final ApiType TYPE = ApiType.namespaced("example.com/v1", "Thing", "things");

    @ParameterizedTest
    @CsvSource({"'', home", "'a,home', home", "'a,b', a"})
    void anExampleMovesToANamespaceThatIsServed(String targets, String namespace) {
        List<ObjectNode> examples = AlmExamples.of(csv(targets, """
                [{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "one", "namespace": "theirs"}, "status": {}},
                 {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "other"}}]"""), TYPE);

        assertThat(examples).containsExactly(TYPE.newObject(namespace, "one"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "[", "[1]", "[{\"apiVersion\": \"example.com/v1\", \"kind\": \"Thing\", \"metadata\": 1}]"})
    void withNoUsableExampleThereIsABareObject(String annotation) {
        assertThat(AlmExamples.of(csv("", annotation), TYPE))
                .map(example -> new KubeObject(example).key())
                .containsExactly(new ObjectKey("home", "example"));
    }

    private static ClusterServiceVersion csv(String targets, String examples) {
        ObjectNode csv = ClusterServiceVersion.TYPE.newObject("home", "thing.v1");
        csv.withObject("/metadata/annotations")
                .put(Labels.TARGET_NAMESPACES, targets)
                .put("alm-examples", examples);
        return ClusterServiceVersion.of(csv);
    }
}
