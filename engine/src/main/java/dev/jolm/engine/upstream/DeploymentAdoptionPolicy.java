package dev.jolm.engine.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.DeploymentStatus;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.csv.SharedReplicasField;
import dev.jolm.engine.plan.OwnershipPolicy;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.ServingCertificateMounts;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Leaves a Deployment that upstream OLM created unchanged, including manual edits, so that its pods keep running. An
 * annotation records the desired and live specs at adoption. When either changes, the Deployment is applied like any
 * other.
 */
public final class DeploymentAdoptionPolicy {
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "kept-as-found";

    private static final String POD_ANNOTATIONS = "/spec/template/metadata/annotations";
    private static final int HASH_LENGTH = 16;

    private final DeploymentOverrides overrides;
    private final ObjectNode wanted;
    private final Resource live;

    /**
     * @param wanted as rendered for a first install, because which live volumes are kept depends on the Deployment's
     *     health
     */
    public DeploymentAdoptionPolicy(ObjectNode wanted, DeploymentOverrides overrides, Resource live) {
        this.wanted = wanted;
        this.overrides = overrides;
        this.live = live;
    }

    /** Scaling does not count as a change, because applying the Deployment would restart its pods. */
    public String annotationValue() {
        var replicas = new SharedReplicasField(wanted, live);
        JsonNode spec = live.json().path("spec");
        return annotationValue(
                replicas.isAccepted() ? Json.shallowCopy(spec).set("replicas", replicas.declared()) : spec);
    }

    /** Format version 1 hashed the live replicas even if they had been scaled. */
    public boolean isKept() {
        return live.annotation(ANNOTATION)
                .filter(any -> overrides.patches().isEmpty())
                .filter(stored -> stored.equals(annotationValue())
                        || stored.equals(annotationValue(live.json().path("spec"))))
                .isPresent();
    }

    private String annotationValue(JsonNode liveSpec) {
        ObjectNode asked = wanted.withObjectProperty("spec").deepCopy();
        asked.withObject("/template/metadata/annotations").set(Labels.TARGET_NAMESPACES, Json.tree(targets(wanted)));
        return hash(asked) + "/" + hash(liveSpec);
    }

    /** Whether it has available pods, and upstream OLM had applied every change that they need. */
    public boolean mayBeKept() {
        return live.annotation(ANNOTATION).isEmpty()
                && Labels.owner(live, ClusterServiceVersion.TYPE)
                        .equals(Labels.owner(new KubeObject(wanted), ClusterServiceVersion.TYPE))
                && (live.isTrue("Available") || DeploymentStatus.of(live).availableReplicas() > 0)
                && targets(wanted).equals(targets(live.json()))
                && caHash(wanted).equals(caHash(live.json()))
                && hasOverridesApplied();
    }

    private boolean hasOverridesApplied() {
        JsonNode pod = live.json().at("/spec/template/spec");
        ObjectNode configured = pod.deepCopy();
        overrides.applyTo(configured);
        ObjectNode rewritten = pod.deepCopy();
        overrides.rewrites().applyTo(rewritten);
        return OwnershipPolicy.isSubsetOf(configured, pod)
                && rewritten.equals(pod)
                && overrides.patches().isEmpty();
    }

    private static Set<String> targets(JsonNode deployment) {
        return new TreeSet<>(List.of(deployment
                .at(POD_ANNOTATIONS)
                .path(Labels.TARGET_NAMESPACES)
                .asText()
                .split(",", -1)));
    }

    private static String caHash(JsonNode deployment) {
        return deployment
                .at(POD_ANNOTATIONS)
                .path(ServingCertificateMounts.CA_HASH)
                .asText();
    }

    private static String hash(JsonNode value) {
        return Hashes.sha256(Json.canonical(value)).substring(0, HASH_LENGTH);
    }
}
