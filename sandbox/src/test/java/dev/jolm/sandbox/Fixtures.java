package dev.jolm.sandbox;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;

/** Small objects for the sandbox's tests. */
public final class Fixtures {
    private Fixtures() {}

    public static String namespace(KubeClient kube) {
        String name = "test-" + UUID.randomUUID();
        kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", name));
        return name;
    }

    public static ObjectNode object(ApiType type, String namespace, String name, String body) {
        return type.newObject(namespace, name).setAll(Yaml.object(body));
    }

    public static ObjectNode deployment(String namespace, int replicas) {
        return object(BuiltInTypes.DEPLOYMENT, namespace, "web", """
                spec:
                  replicas: %d
                  selector: {matchLabels: {app: web}}
                  template:
                    metadata: {labels: {app: web}}
                    spec: {containers: [{name: main, image: localhost/web}]}
                """.formatted(replicas));
    }

    /** A ClusterServiceVersion, with more fields of its spec in YAML's flow style. */
    public static ObjectNode csv(String namespace, String fields) {
        return object(
                ClusterServiceVersion.TYPE,
                namespace,
                "demo.v1",
                "spec: {displayName: Demo, install: {strategy: deployment}, " + fields + "}");
    }

    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
    }
}
