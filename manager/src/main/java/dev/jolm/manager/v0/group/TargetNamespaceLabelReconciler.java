package dev.jolm.manager.v0.group;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Labels each namespace with the OperatorGroups that target it. Webhooks select namespaces by these labels. */
public final class TargetNamespaceLabelReconciler implements Reconciler {
    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final Function<String, List<OperatorGroup>> groupsTargeting;

    public TargetNamespaceLabelReconciler(OlmCaches olm, KubernetesKindCaches builtIn, ObjectWriter writer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.groupsTargeting = olm.groups.index(group -> group.status().namespaces());
    }

    @Override
    public String name() {
        return "namespace";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(builtIn.namespaces);
        triggers.on(
                olm.groups,
                (before, after) ->
                        !before.status().namespaces().equals(after.status().namespaces()),
                group -> group.status().namespaces().stream()
                        .map(ObjectKey::cluster)
                        .toList());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        builtIn.namespaces.get(key).filter(namespace -> !namespace.isDeleting()).ifPresent(namespace -> {
            Map<String, String> wanted = groupsTargeting.apply(key.name()).stream()
                    .collect(Collectors.toMap(
                            group -> TargetNamespaceCalculator.LABEL_PREFIX + group.uid(), group -> ""));
            writer.label(
                    namespace,
                    wanted,
                    namespace.labels().keySet().stream()
                            .filter(label -> label.startsWith(TargetNamespaceCalculator.LABEL_PREFIX))
                            .toList());
        });
        return Requeue.ON_CHANGE;
    }
}
