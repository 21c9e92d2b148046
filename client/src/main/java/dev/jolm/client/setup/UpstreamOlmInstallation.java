package dev.jolm.client.setup;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Map;

/**
 * The upstream OLM installation in a cluster.
 *
 * @param candidates the Deployments that look like its controllers, including a tenant's and any that have lost their roles
 * @param controllers the controllers' Deployments, running or not
 * @param packageServers the CSVs that own the package API
 */
public record UpstreamOlmInstallation(
        List<KubeObject> candidates, List<KubeObject> controllers, List<ClusterServiceVersion> packageServers) {
    public static UpstreamOlmInstallation on(KubeClient kube) {
        List<KubeObject> candidates = kube
                .list(BuiltInTypes.DEPLOYMENT, ListOptions.ALL.labelled(UpstreamOlmDetector.CONTROLLER_SELECTOR))
                .stream()
                .filter(UpstreamOlmDetector::isController)
                .toList();
        return new UpstreamOlmInstallation(
                candidates, candidates.isEmpty() ? candidates : withAuthority(kube, candidates), packageServers(kube));
    }

    private static List<KubeObject> withAuthority(KubeClient kube, List<KubeObject> candidates) {
        String namespace = ExistingJolmInstallation.on(kube)
                .map(ExistingJolmInstallation::choices)
                .orElse(ManagerDeploymentSettings.DEFAULTS)
                .namespace();
        return candidates.stream()
                .filter(candidate -> UpstreamOlmDetector.hasAuthority(
                        candidate, namespace, review -> kube.create(BuiltInTypes.ACCESS_REVIEW, review)))
                .toList();
    }

    private static List<ClusterServiceVersion> packageServers(KubeClient kube) {
        return OlmObjectsSnapshot.list(
                        kube,
                        ClusterServiceVersion.TYPE,
                        new ListOptions("", "!" + Labels.COPIED_FROM, Map.of("metadata.name", "packageserver"), false))
                .stream()
                .map(csv -> ClusterServiceVersion.of(csv.json()))
                .filter(UpstreamOlmDetector::isPackageServer)
                .toList();
    }

    public List<KubeObject> running() {
        return controllers.stream().filter(UpstreamOlmDetector::isRunning).toList();
    }

    /** Throws {@link InputException} if setup needs {@code --take-over}. */
    public void requireGone() {
        if (!running().isEmpty()) {
            throw new InputException(
                    "upstream OLM is running as " + running().get(0).describe()
                            + ", and it would conflict with jolm; add --take-over to replace it, with --dry-run to preview the changes");
        }
        if (!packageServers.isEmpty()) {
            throw new InputException("upstream OLM is stopped, but its package server still exists as "
                    + packageServers.get(0).describe() + "; add --take-over to finish replacing it");
        }
    }
}
