package dev.jolm.client.setup;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Removes finalizers and adds owner references, so that operators can be deleted once the manager is gone. */
final class TeardownFinalizerRemover {
    private static final List<ApiType> WEBHOOKS_AND_API_SERVICES =
            List.of(BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS, BuiltInTypes.API_SERVICE);
    private static final int MAX_ATTEMPTS = 5;

    private final KubeClient kube;
    private final SetupObjectWriter changes;
    private final SetupProgressListener setupListener;

    TeardownFinalizerRemover(KubeClient kube, SetupObjectWriter changes, SetupProgressListener setupListener) {
        this.kube = kube;
        this.changes = changes;
        this.setupListener = setupListener;
    }

    void releaseOperators() {
        if (!kube.discover(ClusterServiceVersion.TYPE.gvk().apiVersion()).contains(ClusterServiceVersion.TYPE)) {
            return;
        }
        if (!UpstreamOlmInstallation.on(kube).running().isEmpty()) {
            setupListener.warn("another OLM is running in this cluster, so the operators' finalizers were not removed");
            return;
        }
        setupListener.waiting("Removing the operators' finalizers");
        List<KubeObject> csvs = kube.list(
                ClusterServiceVersion.TYPE,
                ListOptions.ALL.labelled("!" + Labels.COPIED_FROM).onlyMetadata());
        Set<ObjectKey> remaining = csvs.stream()
                .filter(csv -> !csv.isDeleting())
                .map(csv -> Labels.ownerKey(csv.key()))
                .collect(toSet());
        ListOptions owned = ListOptions.ALL
                .labelled(Labels.OWNER_KIND + "=" + ClusterServiceVersion.TYPE.kind())
                .onlyMetadata();
        Stream.concat(
                        WEBHOOKS_AND_API_SERVICES.stream(),
                        Stream.of(BuiltInTypes.CLUSTER_ROLE_BINDING, BuiltInTypes.CLUSTER_ROLE))
                .forEach(type -> kube.list(type, owned).forEach(object -> deleteOrReparent(type, object, remaining)));
        csvs.forEach(csv -> update(ClusterServiceVersion.TYPE, csv, this::dropFinalizer));
    }

    /** A webhook or APIService without its operator breaks the whole cluster, whereas a role may still be in use. */
    private void deleteOrReparent(ApiType type, KubeObject object, Set<ObjectKey> remaining) {
        Optional<ObjectKey> owner = Labels.owner(object, ClusterServiceVersion.TYPE)
                .filter(csv -> !csv.namespace().isEmpty());
        if (owner.isEmpty()) {
            return;
        }
        if (WEBHOOKS_AND_API_SERVICES.contains(type) && !remaining.contains(owner.get())) {
            changes.delete(type, object);
            return;
        }
        update(type, object, current -> reparentToNamespaces(type, current));
        if (type.equals(BuiltInTypes.API_SERVICE)) {
            setupListener.warn("operator " + owner.get() + " serves APIService " + object.name()
                    + ". To remove that operator, delete its ClusterServiceVersion and run teardown again");
        }
    }

    /** A namespaced CSV cannot own a cluster-scoped object, but its Namespace can. */
    private void reparentToNamespaces(ApiType type, Resource object) {
        if (!object.owners().isEmpty()) {
            return;
        }
        List<KubeObject> namespaces = SharedOwnershipMetadata.users(object).stream()
                .map(ObjectKey::namespace)
                .filter(name -> !name.isEmpty())
                .distinct()
                .flatMap(name -> kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(name)).stream())
                .toList();
        if (!namespaces.isEmpty()) {
            changes.replaceMetadataList(
                    type,
                    object,
                    "ownerReferences",
                    namespaces.stream().map(OwnerReference::plain).toList());
            changes.report(
                    object,
                    "now owned by namespace "
                            + namespaces.stream().map(Resource::name).collect(joining(", ")));
        }
    }

    private void dropFinalizer(Resource csv) {
        List<String> others = new ArrayList<>(csv.finalizers());
        if (others.remove(Labels.CSV_FINALIZER)) {
            changes.replaceMetadataList(ClusterServiceVersion.TYPE, csv, "finalizers", others);
            changes.report(csv, "finalizer removed in namespace " + csv.namespace());
        }
    }

    private void update(ApiType type, KubeObject listed, Consumer<KubeObject> change) {
        Optional<KubeObject> current = Optional.of(listed);
        for (int attempt = 1; current.isPresent(); attempt++) {
            try {
                change.accept(current.get());
                return;
            } catch (ApiException e) {
                if (attempt == MAX_ATTEMPTS || !(e.isConflict() || e.isNotFound())) {
                    throw e;
                }
                current = kube.get(type, listed.key());
            }
        }
    }
}
