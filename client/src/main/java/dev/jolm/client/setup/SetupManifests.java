package dev.jolm.client.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The objects of a jolm installation, read from the Helm chart's {@code manifests} directory. */
public final class SetupManifests {
    static final String POD_SECURITY_LABEL = "pod-security.kubernetes.io/enforce";

    private static final String NAME_LABEL = "app.kubernetes.io/name";
    private static final List<ApiType> TYPES = List.of(
            BuiltInTypes.CRD,
            BuiltInTypes.NAMESPACE,
            OlmConfig.TYPE,
            OperatorGroup.TYPE,
            CatalogSource.TYPE,
            BuiltInTypes.SERVICE_ACCOUNT,
            BuiltInTypes.CLUSTER_ROLE,
            BuiltInTypes.CLUSTER_ROLE_BINDING,
            BuiltInTypes.CONFIG_MAP,
            BuiltInTypes.SERVICE,
            BuiltInTypes.DEPLOYMENT,
            BuiltInTypes.API_SERVICE,
            ApiType.namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"),
            ApiType.namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets"));

    private SetupManifests() {}

    /** All objects, in apply order. */
    public static List<ObjectNode> all(ManagerDeploymentSettings manager, boolean defaultCatalog) {
        String namespace = manager.namespace();
        return Stream.of(
                        OlmCrds.all(),
                        defaults(manager, defaultCatalog),
                        access(namespace),
                        ManagerDeploymentConverter.objects(manager),
                        List.of(packageApi(namespace)))
                .flatMap(List::stream)
                .toList();
    }

    /** Objects that are created once and then left to the administrator. jolm's namespace comes first. */
    static List<ObjectNode> defaults(ManagerDeploymentSettings manager, boolean defaultCatalog) {
        String namespace = manager.namespace();
        List<ObjectNode> objects = Stream.concat(
                        read("defaults", namespace), defaultCatalog ? read("catalog", namespace) : Stream.empty())
                .toList();
        if (manager.network().isOnHost()) {
            objects.get(0).withObject("/metadata/labels").put(POD_SECURITY_LABEL, "privileged");
        }
        return objects;
    }

    /** RBAC and network policy. The manager's ClusterRoleBinding comes first. */
    static List<ObjectNode> access(String namespace) {
        return read("access", namespace).toList();
    }

    /** The ClusterRoles that aggregate OLM's kinds into view, edit and admin. They do not depend on the namespace. */
    public static List<ObjectNode> userRoles() {
        return access("").stream()
                .filter(object -> type(new KubeObject(object)).equals(BuiltInTypes.CLUSTER_ROLE))
                .toList();
    }

    static ObjectNode deployment(String namespace) {
        return read("deployment", namespace).findFirst().orElseThrow();
    }

    static ObjectNode packageApi(String namespace) {
        return read("package-api", namespace).findFirst().orElseThrow();
    }

    static ObjectNode own(ObjectNode object) {
        object.withObject("/metadata/labels").put(NAME_LABEL, Labels.MANAGER_NAME);
        return object;
    }

    /** Upstream OLM uses some of the same object names. */
    static boolean isOwn(Resource object) {
        return object.label(NAME_LABEL).filter(Labels.MANAGER_NAME::equals).isPresent();
    }

    static ApiType type(Resource object) {
        return TYPES.stream()
                .filter(type -> type.matches(object.gvk()))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<ObjectNode> read(String name, String namespace) {
        try (InputStream in =
                requireNonNull(SetupManifests.class.getResourceAsStream("/manifests/" + name + ".yaml"))) {
            return Yaml.read(new String(in.readAllBytes(), UTF_8).replace("${namespace}", namespace), name).stream()
                    .map(document -> (ObjectNode) document.json());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
