package dev.jolm.manager.group;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.Targets;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Labels each namespace with the groups that list or select it. Webhooks choose their namespaces by these labels. */
public final class NamespaceLabeller implements Reconciler {
    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Writer writer;
    private final Function<String, List<OperatorGroup>> groupsTargeting;

    public NamespaceLabeller(OlmCaches olm, BuiltInCaches builtIn, Writer writer) {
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
    public void watch(Triggers triggers) {
        triggers.on(builtIn.namespaces);
        triggers.on(
                olm.groups,
                (before, after) ->
                        !before.status().namespaces().equals(after.status().namespaces()),
                group -> group.status().namespaces().stream().map(Key::cluster).toList());
    }

    @Override
    public Next reconcile(Key key) {
        builtIn.namespaces.get(key).filter(namespace -> !namespace.isDeleting()).ifPresent(namespace -> {
            Map<String, String> wanted = groupsTargeting.apply(key.name()).stream()
                    .collect(Collectors.toMap(group -> Targets.LABEL_PREFIX + group.uid(), group -> ""));
            writer.label(
                    namespace,
                    wanted,
                    namespace.labels().keySet().stream()
                            .filter(label -> label.startsWith(Targets.LABEL_PREFIX))
                            .toList());
        });
        return Next.ON_CHANGE;
    }
}
