package dev.jolm.client.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.function.Function;

/** A snapshot of OLM's objects in a cluster. Copied CSVs and the package server's CSV are excluded. */
public record OlmObjectsSnapshot(
        List<CatalogSource> catalogs,
        List<OperatorGroup> groups,
        List<Subscription> subscriptions,
        List<InstallPlan> plans,
        List<ClusterServiceVersion> csvs) {

    public static OlmObjectsSnapshot of(KubeClient kube) {
        return new OlmObjectsSnapshot(
                all(kube, CatalogSource.TYPE, ListOptions.ALL, CatalogSource::of),
                all(kube, OperatorGroup.TYPE, ListOptions.ALL, OperatorGroup::of),
                all(kube, Subscription.TYPE, ListOptions.ALL, Subscription::of),
                all(kube, InstallPlan.TYPE, ListOptions.ALL, InstallPlan::of),
                all(
                                kube,
                                ClusterServiceVersion.TYPE,
                                ListOptions.ALL.labelled("!" + Labels.COPIED_FROM),
                                ClusterServiceVersion::of)
                        .stream()
                        .filter(csv -> !csv.isCopy() && !UpstreamOlmDetector.isPackageServer(csv))
                        .toList());
    }

    public boolean sees(String namespace, ObjectKey catalog, String globalNamespace) {
        return NamespaceResolutionScope.catalogNamespaces(namespace, in(namespace, groups), globalNamespace)
                .contains(catalog.namespace());
    }

    public static <T extends Resource> List<T> in(String namespace, List<T> objects) {
        return objects.stream()
                .filter(object -> object.namespace().equals(namespace))
                .toList();
    }

    /** Empty if the cluster does not serve the kind. */
    public static List<KubeObject> list(KubeClient kube, ApiType type, ListOptions listOptions) {
        try {
            return kube.list(type, listOptions);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return List.of();
            }
            throw e;
        }
    }

    private static <T> List<T> all(
            KubeClient kube, ApiType type, ListOptions listOptions, Function<ObjectNode, T> bind) {
        return list(kube, type, listOptions).stream()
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
