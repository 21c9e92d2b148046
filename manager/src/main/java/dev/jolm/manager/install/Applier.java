package dev.jolm.manager.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.ApiType;
import dev.jolm.model.Hashes;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.planner.deployment.KeptDeployment;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.upstream.UpstreamOlm;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies one of a CSV's objects, over whatever is there. */
public final class Applier {
    /** Upstream applies Services under this name, so that its ports and owner references are replaced and do not linger. */
    private static final String SERVICE_MANAGER = "olm.install";

    private static final String STAMP = Labels.JOLM_PREFIX + "applied";
    private static final List<ApiType> REPLACEABLE =
            List.of(Types.DEPLOYMENT, Types.SECRET, Types.ROLE_BINDING, Types.CLUSTER_ROLE_BINDING);
    private static final List<ApiType> ADOPTED_IN_FULL =
            List.of(Types.DEPLOYMENT, Types.VALIDATING_WEBHOOKS, Types.MUTATING_WEBHOOKS);

    private final Cluster cluster;
    private final Writer writer;
    private final KubeObject desired;
    private final Resource csv;

    public Applier(Release release, ObjectNode desired) {
        this.cluster = release.cluster();
        this.csv = release.csv();
        this.desired = new KubeObject(desired);
        this.writer = Types.SERVICE.matches(this.desired.gvk())
                ? release.writer().fieldManager(SERVICE_MANAGER)
                : release.writer();
    }

    static boolean wasNeverApplied(Resource live) {
        return live.annotations().keySet().stream().noneMatch(key -> key.startsWith(STAMP));
    }

    boolean isCurrent() {
        return writer.isCurrent(desired.json());
    }

    /** An object that cannot be changed into the desired one, as with a new selector, is made anew. */
    public void apply() {
        Optional<Resource> upstreams =
                cluster.cached(desired.gvk(), desired.key()).filter(Applier::wasNeverApplied);
        ADOPTED_IN_FULL.stream()
                .filter(type -> upstreams.isPresent() && type.matches(desired.gvk()))
                .forEach(type -> Adoption.takeFields(cluster, writer, type, desired.key(), UpstreamOlm.CSV_CONTROLLER));
        try {
            Resource written = writer.apply(desired.json(), this::labelAsComponent);
            writer.annotate(written, Map.of(), List.of(KeptDeployment.ANNOTATION));
        } catch (ApiException e) {
            writer.delete(inTheWay(e).orElseThrow(() -> e));
            writer.apply(desired.json(), this::labelAsComponent);
        }
    }

    /** Throws what {@link #apply} would, and writes nothing. */
    public void rehearse() {
        try {
            writer.rehearse(desired.json());
        } catch (ApiException e) {
            if (inTheWay(e).isEmpty()) {
                throw e;
            }
        }
    }

    /** Saves the write that would add the label a moment later. Webhook configurations are no components. */
    private void labelAsComponent(ObjectNode object) {
        if (!desired.gvk().group().equals(Types.VALIDATING_WEBHOOKS.gvk().group())) {
            ComponentLabel.inherit(csv, object);
        }
    }

    /** The live object, if the server's own validation refused the update but would accept the desired one as new. */
    private Optional<KubeObject> inTheWay(ApiException refusal) {
        return refusal.isInvalid() && refusal.getMessage().contains("\" is invalid: ")
                ? live().filter(found -> isValidAsNew())
                : Optional.empty();
    }

    private boolean isValidAsNew() {
        ObjectNode renamed = desired.json().deepCopy();
        renamed.withObjectProperty("metadata").put("name", "jolm-" + Hashes.fnv1a(desired.name()));
        try {
            writer.rehearse(renamed);
            return true;
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }

    private Optional<KubeObject> live() {
        return REPLACEABLE.stream()
                .filter(type -> type.matches(desired.gvk()))
                .findFirst()
                .flatMap(type -> cluster.kube().get(type, desired.key()));
    }
}
