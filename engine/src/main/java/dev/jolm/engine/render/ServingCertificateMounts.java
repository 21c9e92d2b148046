package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Mounts a pod's serving certificate at the paths that controller-runtime and the Kubernetes API server library expect.
 *
 * @param caHash changes with the CA, which restarts the pods
 * @param keptVolumes the volumes of a running Deployment, which must not restart just to remove an unused volume
 */
public record ServingCertificateMounts(String secretName, String caHash, Set<String> keptVolumes) {
    public static final String CA_HASH = "olmcahash";

    private static final String API_VOLUME = "apiservice-cert";
    public static final String API_PATH = "/apiserver.local.config/certificates";
    private static final String WEBHOOK_VOLUME = "webhook-cert";
    public static final String WEBHOOK_PATH = "/tmp/k8s-webhook-server/serving-certs";

    /** Whether adding the certificate provides this mount's volume or replaces the mount. */
    public static boolean supplies(JsonNode mount) {
        return List.of(API_VOLUME, WEBHOOK_VOLUME).contains(PodSpecListEditor.name(mount))
                || List.of(API_PATH, WEBHOOK_PATH)
                        .contains(mount.path("mountPath").asText());
    }

    void addTo(ObjectNode template) {
        template.withObject("/metadata/annotations").put(CA_HASH, caHash);
        ObjectNode pod = template.withObjectProperty("spec");
        if (pod.path("serviceAccountName").asText().isEmpty()) {
            pod.put("serviceAccountName", DeploymentRenderer.serviceAccountName(pod));
        }
        Set<String> displaced = mounted(pod);
        add(pod, API_VOLUME, API_PATH, "apiserver");
        add(pod, WEBHOOK_VOLUME, WEBHOOK_PATH, "tls");

        // Such a volume refers to a Secret that cert-manager would have created, and would prevent the pod from
        // starting.
        displaced.removeAll(mounted(pod));
        displaced.removeAll(keptVolumes);
        pod.withArrayProperty("volumes").removeIf(volume -> displaced.contains(PodSpecListEditor.name(volume)));
    }

    private void add(ObjectNode pod, String name, String path, String fileName) {
        ObjectNode volume = Json.object().put("name", name);
        ArrayNode items =
                volume.putObject("secret").put("secretName", secretName).putArray("items");
        Stream.of(".crt", ".key")
                .forEach(ending -> items.addObject().put("key", "tls" + ending).put("path", fileName + ending));
        PodSpecListEditor.putByName(pod, "volumes", volume);

        for (ObjectNode container : PodSpecListEditor.objects(pod.path("containers"))) {
            ArrayNode mounts = container.withArrayProperty("volumeMounts");
            int at = PodSpecListEditor.indexOf(
                    mounts,
                    other -> PodSpecListEditor.name(other).equals(name)
                            || other.path("mountPath").asText().equals(path));
            ObjectNode mount = Json.object().put("name", name).put("mountPath", path);
            if (at < 0) {
                mounts.add(mount);
            } else if (!PodSpecListEditor.name(mounts.get(at)).equals(name)) {
                mounts.set(at, mount);
            }
        }
    }

    private static Set<String> mounted(ObjectNode pod) {
        return DeploymentRenderer.allContainers(pod)
                .flatMap(container -> Json.items(container.path("volumeMounts")))
                .map(PodSpecListEditor::name)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
