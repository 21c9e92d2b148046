package dev.jolm.manager.source.pod;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpecBuilder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The Service and NetworkPolicy for a catalog's pods. The Service is for clients other than the manager. */
final class CatalogPodNetworking {
    private static final String ROLE = Labels.JOLM_PREFIX + "serves";

    private final NodePullPrerequisites pullSupport;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final CatalogSource source;

    CatalogPodNetworking(
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            NodePullPrerequisites pullSupport,
            CatalogSource source) {
        this.pullSupport = pullSupport;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.source = source;
    }

    /** Leftover pods of upstream OLM have none of these labels. */
    static Map<String, String> selector(CatalogSource source) {
        return new TreeMap<>(Map.of(Labels.CATALOG, Labels.value(source.name()), ROLE, "catalog"));
    }

    /** Adopts upstream OLM's Service for this CatalogSource, but leaves any other owner's alone. */
    void apply() {
        if (cacheRegistry
                .watching(NodePullPrerequisites.NETWORK_POLICY)
                .get(policyKey())
                .map(this::isOwned)
                .orElse(true)) {
            pullSupport.applyIfAllowed(
                    source,
                    NodePullPrerequisites.networkPolicy(source, policyKey().name(), selector(source)));
        }
        if (builtIn.services
                .get(key())
                .or(() -> kube.get(BuiltInTypes.SERVICE, key()))
                .map(live -> isOwned(live) && !live.isDeleting())
                .orElse(true)) {
            pullSupport.applyIfAllowed(source, service());
        }
    }

    /** The Service, if jolm manages one. */
    Optional<KubeObject> live() {
        return builtIn.services
                .get(key())
                .filter(live -> isOwned(live) && live.label(Labels.CATALOG).isPresent());
    }

    void remove() {
        kube.get(NodePullPrerequisites.NETWORK_POLICY, policyKey())
                .filter(this::isOwned)
                .ifPresent(writer::delete);
        live().ifPresent(writer::delete);
    }

    private ObjectNode service() {
        ObjectNode service = Labels.managed(BuiltInTypes.SERVICE.newObject(source.namespace(), key().name()));
        service.withObject("/metadata/labels").put(Labels.CATALOG, Labels.value(source.name()));
        ServicePort port = new ServicePortBuilder()
                .withName("grpc")
                .withProtocol("TCP")
                .withPort(CatalogPodRenderer.PORT)
                .withNewTargetPort(CatalogPodRenderer.PORT)
                .build();
        service.set(
                "spec",
                Json.tree(new ServiceSpecBuilder()
                        .withPorts(port)
                        .withSelector(selector(source))
                        .build()));
        return OwnerReference.plain(source).addTo(service);
    }

    private boolean isOwned(Resource object) {
        return object.owners().stream().anyMatch(owner -> owner.uid().equals(source.uid()));
    }

    private ObjectKey key() {
        return new ObjectKey(source.namespace(), source.name().replace('.', '-'));
    }

    private ObjectKey policyKey() {
        return new ObjectKey(
                source.namespace(), CatalogPodManager.namePrefix(source) + "-" + Hashes.fnv1a(source.name()));
    }
}
