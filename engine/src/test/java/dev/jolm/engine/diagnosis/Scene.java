package dev.jolm.engine.diagnosis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A Deployment with one pod, and what the cluster would answer about it. */
final class Scene implements PodDiagnosisLookups {
    static final String USER = "system:serviceaccount:team:operator";
    static final String CRASHED =
            "{restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: %s}}";
    static final String RUN = "startedAt: '2026-01-01T11:59:00Z', finishedAt: '2026-01-01T11:59:04Z'";

    final ObjectNode deployment = Yaml.object("""
            metadata: {namespace: team, name: operator, uid: d, generation: 1}
            status: {observedGeneration: 1, conditions: [{type: Available, status: "False"}]}
            """);
    final ObjectNode pod = Yaml.object("""
            metadata: {namespace: team, name: operator-abc, uid: p, ownerReferences: [{uid: d}], annotations: {olm.targetNamespaces: "team,served"}}
            spec:
              serviceAccountName: operator
              volumes: [{name: v, configMap: {name: settings}}]
              containers:
              - name: manager
                image: example.invalid/unauthorized:v1
                resources: {limits: {memory: 16Mi}}
                readinessProbe: {httpGet: {port: 8081}, initialDelaySeconds: 5, periodSeconds: 10, failureThreshold: 3}
                livenessProbe: {httpGet: {port: health}}
            """);
    final List<KubeObject> events = new ArrayList<>();
    Instant now = Instant.parse("2026-01-01T12:00:00Z");
    String log = "";
    Predicate<RbacDenial> denied = denial -> true;
    List<RbacDenial> earlier = List.of();

    static Scene crashing(String log) {
        var scene = new Scene().container(CRASHED.formatted("{exitCode: 1, " + RUN + "}"));
        scene.log = log;
        return scene;
    }

    Scene container(String status) {
        pod.putObject("status")
                .putArray("containerStatuses")
                .add(Yaml.object(status).put("name", "manager"));
        return this;
    }

    Scene waiting(String reason, String message) {
        return container("state: {waiting: %s}"
                .formatted(Json.object().put("reason", reason).put("message", message)));
    }

    Scene event(String time, String reason, String message) {
        ObjectNode event = Json.object()
                .put("reason", reason)
                .put("message", message)
                .put("lastTimestamp", "2026-01-01T" + time + "Z");
        event.putObject("involvedObject").put("fieldPath", "spec.containers{manager}");
        events.add(new KubeObject(event));
        return this;
    }

    Scene available() {
        deployment.withObject("/status/conditions/0").put("status", "True");
        return this;
    }

    DeploymentPodDiagnostics workload() {
        return DeploymentPodDiagnostics.of(new KubeObject(deployment), List.of(), List.of(new KubeObject(pod)));
    }

    Optional<PodFailure> cause() {
        return workload().cause(this);
    }

    /** Empty if there is no cause. */
    String said() {
        return cause().map(podFailure -> podFailure.reason() + ": " + podFailure.summary())
                .orElse("");
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public List<KubeObject> events(Resource about) {
        return events;
    }

    @Override
    public String log(Resource of, String container, boolean previous) {
        return log;
    }

    @Override
    public boolean confirms(RbacDenial denial) {
        return denied.test(denial);
    }

    @Override
    public List<RbacDenial> earlierDenials() {
        return earlier;
    }
}
