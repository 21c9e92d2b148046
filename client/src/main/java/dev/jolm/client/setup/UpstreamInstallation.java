package dev.jolm.client.setup;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.upstream.UpstreamOlm;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Map;

/**
 * The upstream OLM installation in a cluster.
 *
 * @param controllers the controllers' Deployments, running or not
 * @param packageServers the CSVs that own the package API
 */
public record UpstreamInstallation(List<KubeObject> controllers, List<ClusterServiceVersion> packageServers) {
    public static UpstreamInstallation on(KubeClient kube) {
        return new UpstreamInstallation(
                kube.list(BuiltInTypes.DEPLOYMENT, ListOptions.ALL.labelled(UpstreamOlm.CONTROLLER_SELECTOR)).stream()
                        .filter(UpstreamOlm::isController)
                        .toList(),
                packageServers(kube));
    }

    private static List<ClusterServiceVersion> packageServers(KubeClient kube) {
        return OlmObjectsSnapshot.list(
                        kube,
                        ClusterServiceVersion.TYPE,
                        new ListOptions("", "!" + Labels.COPIED_FROM, Map.of("metadata.name", "packageserver"), false))
                .stream()
                .map(csv -> ClusterServiceVersion.of(csv.json()))
                .filter(UpstreamOlm::isPackageServer)
                .toList();
    }

    public List<KubeObject> running() {
        return controllers.stream().filter(UpstreamOlm::isRunning).toList();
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
