package dev.jolm.client.setup;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.KubeClient;
import java.util.Optional;

/**
 * The jolm installation in a cluster, found through the ClusterRoleBinding that setup creates first and teardown
 * deletes last.
 */
public record ExistingJolmInstallation(
        ManagerDeploymentSettings choices, boolean deployed, Optional<ObjectKey> helmRelease) {
    public static Optional<ExistingJolmInstallation> on(KubeClient kube) {
        return kube.get(BuiltInTypes.CLUSTER_ROLE_BINDING, ObjectKey.cluster(Labels.MANAGER_NAME))
                .filter(SetupManifests::isOwn)
                .map(binding -> read(kube, binding));
    }

    /** Fails if Helm manages the installation, because changes would bypass the Helm release. */
    public void requireNoHelm(String helmCommand) {
        helmRelease.ifPresent(release -> {
            throw new InputException("jolm was installed by Helm, as release " + release.name() + " in namespace "
                    + release.namespace() + "; use 'helm " + helmCommand + "'");
        });
    }

    private static ExistingJolmInstallation read(KubeClient kube, Resource binding) {
        String namespace = binding.text("/subjects/0/namespace");
        String registryCa = kube.get(
                        BuiltInTypes.CONFIG_MAP, new ObjectKey(namespace, ManagerDeploymentConverter.CA_NAME))
                .map(found -> found.text("/data/" + ManagerDeploymentConverter.CA_KEY))
                .orElse("");
        Optional<ManagerDeploymentSettings> choices = kube.get(
                        BuiltInTypes.DEPLOYMENT, new ObjectKey(namespace, Labels.MANAGER_NAME))
                .map(deployment -> ManagerDeploymentConverter.readOptions(deployment, registryCa));
        return new ExistingJolmInstallation(
                choices.orElse(ManagerDeploymentSettings.of(namespace, "")),
                choices.isPresent(),
                binding.annotation("meta.helm.sh/release-name")
                        .map(name -> new ObjectKey(
                                binding.annotation("meta.helm.sh/release-namespace")
                                        .orElse(""),
                                name)));
    }
}
