package dev.jolm.manager.source.pod;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.PullFailureKind;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpecBuilder;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shared by catalog pods and bundle Jobs: when to pull through a node, the helper image, and the NetworkPolicy. */
public final class NodePullPrerequisites {
    static final ApiType NETWORK_POLICY =
            ApiType.namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");

    private static final Logger LOG = LoggerFactory.getLogger(NodePullPrerequisites.class);

    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Leadership leadership;
    private final Clock clock;
    private final CatalogSourceImageClient imageAccess;
    final TenantCatalogAuthorizer tenantAuthorizer;
    final CatalogPodDiagnostics diagnostics;

    private final RegistryOutageTracker outages = new RegistryOutageTracker();

    public NodePullPrerequisites(
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            Clock clock,
            TenantCatalogAuthorizer tenantAuthorizer,
            CatalogSourceImageClient imageAccess) {
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.leadership = leadership;
        this.clock = clock;
        this.imageAccess = imageAccess;
        this.tenantAuthorizer = tenantAuthorizer;
        this.diagnostics = new CatalogPodDiagnostics(kube, clock);
    }

    public CatalogPodManager newCatalogPods() {
        return new CatalogPodManager(builtIn, cacheRegistry, kube, writer, leadership, clock, this);
    }

    public BundleUnpackJobRunner newBundleJobs() {
        return new BundleUnpackJobRunner(builtIn, kube, writer, leadership, this);
    }

    /** Records that the manager pulled an image directly. */
    public void pulledDirectly(ImageReference image) {
        outages.recordSuccess(image.registry());
    }

    /** Whether to retry a failed pull through a node, which has its own credentials, mirrors, CAs and loopback. A node cannot verify a signature. */
    public boolean shouldTryNode(CatalogSource source, ImageReference image, RegistryException failure) {
        return helper().isPresent()
                && imageAccess.allowsUnsigned(image)
                && switch (PullFailureKind.of(failure)) {
                    case REFUSED, UNTRUSTED, LOOPBACK -> true;
                    case UNREACHABLE -> !outages.isTransient(image.registry(), clock.instant());
                    case MISSING -> source.runsAsPod();
                    case OTHER -> false;
                };
    }

    /** Combines the failures of the direct pull and the node's pull. */
    public static RegistryException bothFailed(String direct, RegistryException byNode) {
        return new RegistryException(
                UntrustedTextFormatter.shorten(direct, 900) + ". jolm tried to pull it through a node instead, but "
                        + byNode.getMessage(),
                byNode);
    }

    /** jolm's own image, which reads other images inside their pods. */
    Optional<String> helper() {
        return Optional.of(tenantAuthorizer.policy().helperImage()).filter(image -> !image.isEmpty());
    }

    CatalogPodRenderer specs(CatalogSource source) {
        Resource namespace = builtIn.namespaces
                .get(ObjectKey.cluster(source.namespace()))
                .orElseThrow(
                        () -> ApiException.conflict("namespace " + source.namespace() + " is not in the cache yet"));
        return new CatalogPodRenderer(
                source,
                namespace,
                tenantAuthorizer.isGlobal(source.key()),
                tenantAuthorizer.policy().globalPullSecret());
    }

    List<CatalogOrUnpackPod> podsOf(Resource owner) {
        return builtIn.catalogPods.in(owner.namespace()).stream()
                .filter(pod -> pod.owners().stream()
                        .anyMatch(reference -> reference.uid().equals(owner.uid())))
                .map(CatalogOrUnpackPod::of)
                .toList();
    }

    /** Performs a write that a pod requires. Throws {@link RegistryException} if it is rejected. */
    <T> T admitted(CatalogSource source, Function<ObjectWriter, T> write) {
        try {
            return write.apply(tenantAuthorizer.forPodsOf(source));
        } catch (ApiException e) {
            throw e.isTransient() ? e : CatalogPodDiagnostics.rejection(source, e);
        }
    }

    /** Applies an object that a pod can usually work without, and ignores a rejection. */
    void applyIfAllowed(CatalogSource source, ObjectNode object) {
        try {
            admitted(source, podWriter -> podWriter.apply(object));
        } catch (RegistryException e) {
            LOG.debug("Continuing without {}: {}", new KubeObject(object).describe(), e.getMessage());
        }
    }

    /** Allows ingress from the manager even in a default-deny namespace, and denies all egress. */
    static ObjectNode networkPolicy(Resource owner, String name, Map<String, String> pods) {
        ObjectNode policy = Labels.managed(NETWORK_POLICY.newObject(owner.namespace(), name));
        var port = new NetworkPolicyPort(null, new IntOrString(CatalogPodRenderer.PORT), "TCP");
        NetworkPolicySpec spec = new NetworkPolicySpecBuilder()
                .withPolicyTypes("Ingress", "Egress")
                .withIngress(new NetworkPolicyIngressRule(List.of(), List.of(port)))
                .withPodSelector(new LabelSelector(List.of(), new TreeMap<>(pods)))
                .build();
        policy.set("spec", Json.tree(spec));
        return OwnerReference.plain(owner).addTo(policy);
    }
}
