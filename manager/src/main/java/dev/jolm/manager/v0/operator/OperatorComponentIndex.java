package dev.jolm.manager.v0.operator;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The objects that can be components of an Operator. */
final class OperatorComponentIndex {
    private final List<Kind> kinds;

    private record Kind(ObjectCache<?> cache, Predicate<Resource> counts) {}

    OperatorComponentIndex(OlmCaches olm, RbacCaches rbac, KubernetesKindCaches builtIn) {
        Stream<Kind> any = Stream.of(olm.subscriptions, olm.plans, olm.operatorConditions, builtIn.namespaces)
                .map(cache -> new Kind(cache, object -> true));
        Stream<Kind> managed = Stream.of(
                        builtIn.deployments,
                        builtIn.services,
                        builtIn.secrets,
                        builtIn.configMaps,
                        rbac.serviceAccounts,
                        rbac.roles,
                        rbac.roleBindings,
                        rbac.clusterRoles,
                        rbac.clusterRoleBindings,
                        builtIn.crds,
                        builtIn.apiServices)
                .map(cache -> new Kind(cache, OperatorComponentIndex::isManaged));
        var originals = new Kind(olm.csvs, object -> object instanceof ClusterServiceVersion csv && !csv.isCopy());
        kinds = Stream.concat(Stream.concat(any, managed), Stream.of(originals)).toList();
    }

    static boolean isManaged(Resource object) {
        return object.label(Labels.MANAGED).orElse("").equals("true");
    }

    /** Builds an index of components by the keys that a function extracts. */
    <K> Function<K, List<Resource>> index(Function<Resource, Collection<K>> terms) {
        List<Function<K, ? extends List<? extends Resource>>> indexes = new ArrayList<>();
        for (Kind kind : kinds) {
            indexes.add(kind.cache.<K>index(object -> kind.counts.test(object) ? terms.apply(object) : List.of()));
        }
        return term -> indexes.stream()
                .<Resource>flatMap(index -> index.apply(term).stream())
                .toList();
    }

    void watch(ReconcileTriggers triggers, Function<Resource, Collection<ObjectKey>> concerned) {
        kinds.forEach(kind ->
                triggers.on(kind.cache, object -> kind.counts.test(object) ? concerned.apply(object) : List.of()));
    }
}
