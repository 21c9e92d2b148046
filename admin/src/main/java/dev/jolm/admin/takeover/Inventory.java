package dev.jolm.admin.takeover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.subscription.NamespaceScope;
import dev.jolm.planner.upstream.UpstreamOlm;
import java.util.List;
import java.util.function.Function;

/** OLM's objects on a cluster, read once. CSVs are those of operators: no copies, and not the package server. */
record Inventory(
        List<CatalogSource> catalogs,
        List<OperatorGroup> groups,
        List<Subscription> subscriptions,
        List<InstallPlan> plans,
        List<ClusterServiceVersion> csvs) {

    static Inventory of(Kube kube) {
        return new Inventory(
                all(kube, CatalogSource.TYPE, Selection.ALL, CatalogSource::of),
                all(kube, OperatorGroup.TYPE, Selection.ALL, OperatorGroup::of),
                all(kube, Subscription.TYPE, Selection.ALL, Subscription::of),
                all(kube, InstallPlan.TYPE, Selection.ALL, InstallPlan::of),
                all(
                                kube,
                                ClusterServiceVersion.TYPE,
                                Selection.ALL.labelled("!" + Labels.COPIED_FROM),
                                ClusterServiceVersion::of)
                        .stream()
                        .filter(csv -> !csv.isCopy() && !UpstreamOlm.isPackageServer(csv))
                        .toList());
    }

    boolean sees(String namespace, Key catalog, String globalNamespace) {
        return NamespaceScope.catalogNamespaces(namespace, in(namespace, groups), globalNamespace)
                .contains(catalog.namespace());
    }

    static <T extends Resource> List<T> in(String namespace, List<T> objects) {
        return objects.stream()
                .filter(object -> object.namespace().equals(namespace))
                .toList();
    }

    /** None if the cluster does not serve the kind. */
    static List<KubeObject> list(Kube kube, ApiType type, Selection selection) {
        try {
            return kube.list(type, selection);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return List.of();
            }
            throw e;
        }
    }

    private static <T> List<T> all(Kube kube, ApiType type, Selection selection, Function<ObjectNode, T> bind) {
        return list(kube, type, selection).stream()
                .filter(object -> !object.isDeleting())
                .map(object -> {
                    try {
                        return bind.apply(object.json());
                    } catch (InputException e) {
                        throw new InputException(
                                "jolm cannot read " + object.describe() + ": " + e.getMessage()
                                        + "; correct or delete it",
                                e);
                    }
                })
                .toList();
    }
}
