package dev.jolm.manager.group;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.Targets;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Labels each namespace with the groups that list or select it. Webhooks choose their namespaces by these labels. */
public final class NamespaceLabeller implements Reconciler {
    private final Cluster cluster;
    private final Function<String, List<OperatorGroup>> groupsTargeting;

    public NamespaceLabeller(Cluster cluster) {
        this.cluster = cluster;
        this.groupsTargeting = cluster.groups.index(group -> group.status().namespaces());
    }

    @Override
    public String name() {
        return "namespace";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(cluster.namespaces);
        triggers.on(
                cluster.groups,
                (before, after) ->
                        !before.status().namespaces().equals(after.status().namespaces()),
                group -> group.status().namespaces().stream().map(Key::cluster).toList());
    }

    @Override
    public Next reconcile(Key key) {
        cluster.namespaces.get(key).filter(namespace -> !namespace.isDeleting()).ifPresent(namespace -> {
            Map<String, String> wanted = groupsTargeting.apply(key.name()).stream()
                    .collect(Collectors.toMap(group -> Targets.LABEL_PREFIX + group.uid(), group -> ""));
            cluster.writer()
                    .label(
                            namespace,
                            wanted,
                            namespace.labels().keySet().stream()
                                    .filter(label -> label.startsWith(Targets.LABEL_PREFIX))
                                    .toList());
        });
        return Next.ON_CHANGE;
    }
}
