package dev.jolm.client.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A pod, or a workload that can start one later. */
record PodOrWorkload(KubeObject object, JsonNode template) {
    private static final String TEMPLATE = "/spec/template";
    private static final List<Map.Entry<ApiType, String>> TEMPLATES = List.of(
            Map.entry(BuiltInTypes.DEPLOYMENT, TEMPLATE),
            Map.entry(ApiType.namespaced("apps/v1", "StatefulSet", "statefulsets"), TEMPLATE),
            Map.entry(ApiType.namespaced("apps/v1", "DaemonSet", "daemonsets"), TEMPLATE),
            Map.entry(ApiType.namespaced("batch/v1", "CronJob", "cronjobs"), "/spec/jobTemplate" + TEMPLATE),
            Map.entry(ApiType.namespaced("batch/v1", "Job", "jobs"), TEMPLATE),
            Map.entry(BuiltInTypes.POD, ""));

    /** Leaves out upstream's controllers, finished pods, and the objects with these UIDs and their pods. */
    static List<PodOrWorkload> in(KubeClient kube, String namespace, Set<String> except) {
        return TEMPLATES.stream()
                .flatMap(kind -> kube.list(kind.getKey(), ListOptions.in(namespace)).stream()
                        .filter(object -> !UpstreamOlmDetector.isController(object)
                                && !object.isDeleting()
                                && !Set.of("Succeeded", "Failed").contains(object.text("/status/phase"))
                                && !except.contains(object.uid())
                                && object.owners().stream().noneMatch(owner -> except.contains(owner.uid())))
                        .map(object -> new PodOrWorkload(object, object.json().at(kind.getValue()))))
                .toList();
    }

    Map<String, String> labels() {
        return Json.textMap(template.at("/metadata/labels"));
    }

    String serviceAccount() {
        return template.at("/spec/serviceAccountName").asText();
    }

    /** The manager, or one of its catalog or unpack pods. */
    boolean isJolm() {
        return labels().containsKey(Labels.CATALOG)
                || Labels.MANAGER_NAME.equals(labels().get("app.kubernetes.io/name"));
    }
}
