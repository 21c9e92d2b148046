package dev.jolm.manager.pod;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.model.Hashes;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpecBuilder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The Service and the NetworkPolicy in front of a catalog's pods. The Service is for other clients than the manager. */
final class CatalogService {
    private static final String ROLE = Labels.JOLM_PREFIX + "serves";

    private final Nodes nodes;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Kube kube;
    private final Writer writer;
    private final CatalogSource source;

    CatalogService(BuiltInCaches builtIn, Caches caches, Kube kube, Writer writer, Nodes nodes, CatalogSource source) {
        this.nodes = nodes;
        this.builtIn = builtIn;
        this.caches = caches;
        this.kube = kube;
        this.writer = writer;
        this.source = source;
    }

    /** Upstream's pods, which may linger, have none of these labels. */
    static Map<String, String> selector(CatalogSource source) {
        return new TreeMap<>(Map.of(Labels.CATALOG, Labels.value(source.name()), ROLE, "catalog"));
    }

    /** Upstream's Service of this source is taken over. Anyone else's is left alone. */
    void apply() {
        if (caches.watching(Nodes.NETWORK_POLICY)
                .get(policyKey())
                .map(this::isOwned)
                .orElse(true)) {
            nodes.applyIfAllowed(source, Nodes.networkPolicy(source, policyKey().name(), selector(source)));
        }
        if (builtIn.services
                .get(key())
                .or(() -> kube.get(Types.SERVICE, key()))
                .map(live -> isOwned(live) && !live.isDeleting())
                .orElse(true)) {
            nodes.applyIfAllowed(source, service());
        }
    }

    /** The Service, if jolm keeps one. */
    Optional<KubeObject> live() {
        return builtIn.services
                .get(key())
                .filter(live -> isOwned(live) && live.label(Labels.CATALOG).isPresent());
    }

    void remove() {
        kube.get(Nodes.NETWORK_POLICY, policyKey()).filter(this::isOwned).ifPresent(writer::delete);
        live().ifPresent(writer::delete);
    }

    private ObjectNode service() {
        ObjectNode service = Labels.managed(Types.SERVICE.newObject(source.namespace(), key().name()));
        service.withObject("/metadata/labels").put(Labels.CATALOG, Labels.value(source.name()));
        ServicePort port = new ServicePortBuilder()
                .withName("grpc")
                .withProtocol("TCP")
                .withPort(PodSpecs.PORT)
                .withNewTargetPort(PodSpecs.PORT)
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

    private Key key() {
        return new Key(source.namespace(), source.name().replace('.', '-'));
    }

    private Key policyKey() {
        return new Key(source.namespace(), CatalogPods.stem(source) + "-" + Hashes.fnv1a(source.name()));
    }
}
