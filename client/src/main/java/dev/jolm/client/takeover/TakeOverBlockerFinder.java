package dev.jolm.client.takeover;

import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.client.GitOpsDetector;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds settings of upstream OLM's Deployments that block a take-over. Each message ends with its remedy. */
final class TakeOverBlockerFinder {
    private static final String SCALE_DOWN_REMEDY =
            "; set its replicas to 0 there, or remove it there without deleting OLM's CRDs and namespaces";

    private TakeOverBlockerFinder() {}

    /** @param openShift whether the cluster has a cluster-version operator */
    static List<String> of(UpstreamOlmInstallation upstream, String namespace, boolean openShift) {
        return Stream.concat(
                        upstream.running().stream().flatMap(deployment -> restarter(deployment, openShift).stream()),
                        upstream.controllers().stream()
                                .flatMap(deployment -> otherScope(deployment, namespace).stream()))
                .distinct()
                .toList();
    }

    private static Optional<String> restarter(Resource deployment, boolean openShift) {
        if (openShift) {
            return Optional.of(
                    "OpenShift's cluster-version operator would restart upstream OLM, and cluster upgrades depend on it; jolm cannot take over on OpenShift");
        }
        String restarts = " would start " + deployment.describe() + " again";
        if (deployment.label("addonmanager.kubernetes.io/mode").equals(Optional.of("Reconcile"))) {
            return Optional.of("the cluster's add-on manager" + restarts + SCALE_DOWN_REMEDY);
        }
        return deployment.owners().stream()
                .filter(OwnerReference::controller)
                .map(owner -> "its owner, " + owner.kind() + " " + owner.name() + ",")
                .findFirst()
                .or(() -> GitOpsDetector.mark(deployment).map(mark -> mark.tool() + " (see " + mark.key() + ")"))
                .map(keeper -> keeper + restarts + SCALE_DOWN_REMEDY);
    }

    private static Optional<String> otherScope(Resource deployment, String namespace) {
        if (UpstreamOlmDetector.runs(deployment, UpstreamOlmDetector.PLAN_CONTROLLER)) {
            return Optional.of(UpstreamOlmDetector.globalNamespace(deployment))
                    .filter(global -> !global.equals(namespace))
                    .map(global -> "upstream's global catalog namespace is " + global
                            + ", but jolm's would be " + namespace + "; add --namespace "
                            + global);
        }
        return UpstreamOlmDetector.flag(deployment, "watchedNamespaces")
                .filter(watched -> !watched.isEmpty())
                .map(watched -> "upstream manages only the namespaces " + watched
                        + ", but jolm manages all namespaces; if that is intended, remove --watchedNamespaces from "
                        + deployment.describe());
    }
}
