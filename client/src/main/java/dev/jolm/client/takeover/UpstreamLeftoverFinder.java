package dev.jolm.client.takeover;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.client.setup.OlmObjectsSnapshot;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Set;

/**
 * The objects that upstream OLM created to serve catalogs and unpack bundles. Its unpack ConfigMaps are kept, because
 * jolm reads them.
 */
final class UpstreamLeftoverFinder {
    private static final List<ApiType> KINDS = List.of(
            BuiltInTypes.POD,
            ApiType.namespaced("batch/v1", "Job", "jobs"),
            BuiltInTypes.SERVICE,
            ApiType.namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"),
            BuiltInTypes.ROLE_BINDING,
            BuiltInTypes.ROLE,
            BuiltInTypes.SERVICE_ACCOUNT);

    record Leftover(ApiType type, KubeObject object) {}

    private UpstreamLeftoverFinder() {}

    static List<Leftover> on(KubeClient kube) {
        return OlmObjectsSnapshot.list(kube, CatalogSource.TYPE, ListOptions.ALL.onlyMetadata()).stream()
                .map(Resource::namespace)
                .distinct()
                .flatMap(namespace -> KINDS.stream()
                        .flatMap(type -> kube
                                .list(type, ListOptions.in(namespace).onlyMetadata())
                                .stream()
                                .filter(UpstreamLeftoverFinder::isLeftover)
                                .map(object -> new Leftover(type, object))))
                .toList();
    }

    /** jolm's own catalog pods have the same owners and labels, so this checks the field manager. */
    private static boolean isLeftover(Resource object) {
        Set<String> writers = object.fieldManagers();
        return !object.isDeleting()
                && writers.contains(UpstreamOlmDetector.PLAN_CONTROLLER)
                && !writers.contains(KubeClient.FIELD_MANAGER)
                && object.owners().stream()
                        .anyMatch(owner -> owner.kind().equals(CatalogSource.TYPE.kind())
                                || (owner.kind().equals(BuiltInTypes.CONFIG_MAP.kind())
                                        && owner.name().matches("[0-9a-f]{63}")));
    }
}
