package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.client.setup.ClusterSetupSteps;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.stream.Stream;

/**
 * The namespace that operators run in, and their target namespaces.
 *
 * @param targets empty for all namespaces
 */
public record DefaultOperatorGroup(InstallMode mode, String namespace, List<String> targets) {
    /** The simplest OperatorGroup for this install mode. Additional target namespaces are named after its own. */
    public static DefaultOperatorGroup of(InstallMode mode, String namespace) {
        List<String> targets = switch (mode) {
            case AllNamespaces -> List.of();
            case OwnNamespace -> List.of(namespace);
            case SingleNamespace -> List.of(namespace + "-target");
            case MultiNamespace -> List.of(namespace + "-target-1", namespace + "-target-2");
        };
        return new DefaultOperatorGroup(mode, namespace, targets);
    }

    /** Creates the namespaces and the OperatorGroup. */
    public void create(KubeClient kube) {
        Stream.concat(Stream.of(namespace), targets.stream())
                .distinct()
                .forEach(new ClusterSetupSteps(kube)::createNamespace);
        ObjectNode group = OperatorGroup.TYPE.newObject(namespace, targets.isEmpty() ? "global-operators" : namespace);
        ObjectNode spec = group.putObject("spec");
        targets.forEach(target -> spec.withArrayProperty("targetNamespaces").add(target));
        kube.apply(OperatorGroup.TYPE, group);
    }
}
