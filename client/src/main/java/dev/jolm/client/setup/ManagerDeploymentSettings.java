package dev.jolm.client.setup;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The configurable settings of the manager's Deployment. Empty or zero means unset.
 *
 * @param namespace where it runs, which is also the global catalog namespace
 * @param memory the memory limit, as a quantity
 * @param flags flags for {@code jolm run}, each as {@code --name=value}
 * @param registryCa additional CA certificates to trust for registries, as PEM
 */
public record ManagerDeploymentSettings(
        String namespace,
        String image,
        int replicas,
        String memory,
        List<String> pullSecrets,
        Map<String, String> environment,
        List<String> flags,
        String registryCa,
        ManagerNetworkSettings network) {
    public static final ManagerDeploymentSettings DEFAULTS = new ManagerDeploymentSettings(
            "olm", "", 2, "1Gi", List.of(), Map.of(), List.of(), "", ManagerNetworkSettings.DEFAULTS);

    /** Options with only the namespace and the image set. */
    public static ManagerDeploymentSettings of(String namespace, String image) {
        return new ManagerDeploymentSettings(
                namespace, image, 0, "", List.of(), Map.of(), List.of(), "", ManagerNetworkSettings.UNSET);
    }

    /** Fills unset options from {@code others}. A flag that is set here replaces all of its values there. */
    public ManagerDeploymentSettings orElse(ManagerDeploymentSettings others) {
        Map<String, String> variables = new TreeMap<>(others.environment);
        variables.putAll(environment);
        Set<String> chosen = flags.stream().map(ManagerDeploymentSettings::name).collect(toSet());
        return new ManagerDeploymentSettings(
                namespace.isEmpty() ? others.namespace : namespace,
                image.isEmpty() ? others.image : image,
                replicas == 0 ? others.replicas : replicas,
                memory.isEmpty() ? others.memory : memory,
                pullSecrets.isEmpty() ? others.pullSecrets : pullSecrets,
                variables,
                Stream.concat(flags.stream(), others.flags.stream().filter(flag -> !chosen.contains(name(flag))))
                        .sorted(comparing(ManagerDeploymentSettings::name))
                        .toList(),
                registryCa.isEmpty() ? others.registryCa : registryCa,
                network.orElse(others.network));
    }

    static String name(String flag) {
        return flag.split("=", 2)[0];
    }
}
