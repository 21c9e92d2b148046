package dev.jolm.engine.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentPatchesTest {
    private static final String POD = "/spec/template/spec";

    private final ObjectNode deployment = Yaml.object("""
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web, namespace: a, labels: {tier: front}}
            spec:
              selector: {matchLabels: {app: web}}
              strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  securityContext: {runAsNonRoot: true}
                  tolerations: [{key: old}]
                  volumes: [{name: data, emptyDir: {}}]
                  initContainers: [{name: setup, image: setup}]
                  containers:
                  - name: manager
                    image: web
                    args: [--a, --b]
                    env: [{name: A, value: a}, {name: B, value: b}]
                    ports: [{containerPort: 80, name: http}]
                    volumeMounts: [{name: data, mountPath: /data}]
                    securityContext: {capabilities: {drop: [ALL]}}
                  - {name: proxy, image: proxy}
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            containers: [{name: manager, args: [--c]}] | /containers/0/args | [--c]
            containers: [{name: manager, args: null}] | /containers/0/args | null
            containers: [{name: manager, $deleteFromPrimitiveList/args: [--a]}] | /containers/0/args | [--b]
            containers: [{name: proxy, resources: {limits: {cpu: 1}}}] | /containers/1 | {name: proxy, image: proxy, resources: {limits: {cpu: 1}}}
            containers: [{name: proxy, $patch: delete}] | /containers/1 | null
            containers: [{name: manager, env: [{name: C, value: c}, {name: A, value: x}]}] | /containers/0/env | [{name: A, value: x}, {name: B, value: b}, {name: C, value: c}]
            containers: [{name: manager, env: [{$patch: replace}, {name: C}]}] | /containers/0/env | [{name: C}]
            containers: [{name: manager, $setElementOrder/env: [{name: B}, {name: A}]}] | /containers/0/env/0/name | B
            containers: [{name: manager, ports: [{containerPort: 80, name: web}]}] | /containers/0/ports | [{containerPort: 80, name: web}]
            containers: [{name: manager, volumeMounts: [{mountPath: /data, name: other}]}] | /containers/0/volumeMounts | [{mountPath: /data, name: other}]
            tolerations: [{key: new}] | /tolerations | [{key: new}]
            volumes: [{name: data, $retainKeys: [name, secret], secret: {secretName: s}}] | /volumes | [{name: data, secret: {secretName: s}}]
            volumes: [{name: data, $patch: replace, secret: {secretName: s}}] | /volumes | [{name: data, secret: {secretName: s}}]
            securityContext: {runAsUser: 7, seccompProfile: {type: RuntimeDefault}} | /securityContext/runAsUser | 7
            """)
    void mergesByTheKeysOfADeployment(String patch, String path, String expected) {
        JsonNode untouched = deployment.deepCopy();

        JsonNode found = apply(inPod(patch)).at(POD + path);

        assertThat(found.isMissingNode() ? Json.MAPPER.nullNode() : found)
                .isEqualTo(Yaml.object("v: " + expected).get("v"));
        assertThat(deployment).isEqualTo(untouched);
    }

    @Test
    void takesKustomizesFormsInOrder() {
        JsonNode patched = apply("""
                - patch: |-
                    apiVersion: apps/v1
                    kind: Deployment
                    metadata: {name: web}
                    spec: {replicas: 2, strategy: {$retainKeys: [type], type: Recreate}}
                - target: {kind: Deployment, name: w.*, labelSelector: 'tier in (front)'}
                  patch: |-
                    - {op: test, path: /spec/replicas, value: 2}
                    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --c}
                - target: {name: we}
                  patch: '{"metadata": {"name": "unused"}, "spec": {"replicas": 9}}'
                """);

        assertThat(patched.at("/spec/replicas").asInt()).isEqualTo(2);
        assertThat(patched.at("/spec/strategy")).isEqualTo(Yaml.object("type: Recreate"));
        assertThat(Json.texts(patched.at(POD + "/containers/0/args"))).containsExactly("--a", "--b", "--c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serviceAccountName: admin | serviceAccountName
            hostNetwork: true | hostNetwork
            nodeName: control | nodeName
            fieldOfTheFuture: true | fieldOfTheFuture
            securityContext: null | runAsNonRoot
            securityContext: {runAsUser: 0} | runAsUser
            securityContext: {runAsGroup: 999}, volumes: [{name: h, hostPath: {path: /run}}] | runAsGroup
            containers: [{name: manager, image: other}] | jolm.dev/image-rewrites
            containers: [{name: sidecar, image: other}] | name one of manager, proxy
            containers: [{name: sidecar, $patch: delete}] | no item with the name sidecar
            containers: [{args: []}] | has no name
            containers: [{name: manager, $patch: drop}] | use merge, replace or delete
            containers: [{name: manager, securityContext: {privileged: true}}] | privileged
            containers: [{name: manager, securityContext: {capabilities: {add: [SYS_ADMIN]}}}] | capabilities.add
            containers: [{name: manager, securityContext: {capabilities: {drop: []}}}] | capabilities.drop
            containers: [{name: manager, ports: [{containerPort: 80, hostPort: 80}]}] | ports
            containers: [{name: manager, livenessProbe: {httpGet: {host: elsewhere.invalid}}}] | livenessProbe
            initContainers: [{name: setup, command: [sh]}] | initContainers[setup].command
            """)
    void refusesWhatAPodMayNotGain(String patch, String cause) {
        assertRefused(inPod(patch), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {op: replace, path: /metadata/name, value: other} | metadata.name
            {op: replace, path: /metadata/namespace, value: other} | metadata.namespace
            {op: add, path: /metadata/labels/olm.owner, value: other} | olm.owner
            {op: replace, path: /spec/template/metadata/labels/app, value: other} | labels.app
            {op: remove, path: /spec/selector} | selector
            {op: add, path: /spec/template/spec/containers/-, value: {name: proxy, image: other}} | image
            {op: replace, path: /spec/template/spec/containers/5/args, value: []} | containers/5/args fails
            {op: remove, path: /spec/template/spec/containers/0/args/2} | args/2 fails
            {op: remove, path: /spec/replicas} | /spec/replicas fails
            {op: replace, path: /spec/replicas, value: 1} | /spec/replicas fails
            {op: test, path: /spec/template/spec/containers/0/name, value: operator} | name fails
            {op: append, path: /spec} | use one of add
            {op: add, path: spec/replicas, value: 1} | no valid path
            {op: add, path: /spec/replicas} | no value
            """)
    void refusesAnOperation(String operation, String cause) {
        assertRefused("[{target: {kind: Deployment}, patch: [" + operation + "]}]", cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{path: patch.yaml}] | unsupported field path
            [{target: {kind: Service}, patch: {spec: {}}}] | only Deployments
            [{target: {name: "("}, patch: {spec: {}}}] | not a regular expression
            [{target: {name: "(a{999}){999}"}, patch: {spec: {}}}] | too complex
            [{patch: {spec: {}}}] | no target
            [{target: {}}] | no patch
            [{target: {}, patch: {$patch: delete}}] | cannot be deleted
            """)
    void refusesAMalformedItem(String patches, String cause) {
        assertRefused(patches, cause);
    }

    @Test
    void refusesTwoPatchesThatAreAllowedOnlyApart() {
        String user = inPod("securityContext: {runAsUser: 1000}");
        String host = inPod("volumes: [{name: node, hostPath: {path: /}}]");
        apply(user);
        apply(host);

        assertThatThrownBy(() -> apply(user.substring(0, user.length() - 1) + ", " + host.substring(1)))
                .hasMessageContainingAll("patch 2", "runAsUser");
    }

    @Test
    void everyPatchMustMatchADeployment() {
        assertThatThrownBy(() -> DeploymentPatches.parse("[{target: {name: api}, patch: {spec: {replicas: 2}}}]")
                        .requireTargets(List.of(new KubeObject(deployment))))
                .hasMessageContainingAll("patch 1", "matches no Deployment", "one of web");
    }

    private void assertRefused(String patches, String cause) {
        assertThatThrownBy(() -> apply(patches))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("patch 1 of jolm.dev/patches", cause);
    }

    private static String inPod(String fields) {
        return "[{target: {kind: Deployment}, patch: {spec: {template: {spec: {" + fields + "}}}}}]";
    }

    private JsonNode apply(String patches) {
        return DeploymentPatches.parse(patches).applyTo(deployment);
    }
}
