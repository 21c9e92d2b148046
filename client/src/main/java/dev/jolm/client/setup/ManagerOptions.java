package dev.jolm.client.setup;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an administrator may choose of the manager's Deployment. Empty or zero means not chosen.
 *
 * @param namespace where it runs, which is also the global catalog namespace
 * @param memory its memory limit, as a quantity
 * @param flags for {@code jolm run}, each as {@code --name=value}
 * @param registryCa further authorities that it trusts for registries, as PEM
 */
public record ManagerOptions(
        String namespace,
        String image,
        int replicas,
        String memory,
        List<String> pullSecrets,
        Map<String, String> environment,
        List<String> flags,
        String registryCa) {
    public static final ManagerOptions DEFAULTS =
            new ManagerOptions("olm", "", 2, "1Gi", List.of(), Map.of(), List.of(), "");

    /** Where an earlier setup put it and what it runs, and nothing else. */
    public static ManagerOptions of(String namespace, String image) {
        return new ManagerOptions(namespace, image, 0, "", List.of(), Map.of(), List.of(), "");
    }

    /** Takes what is not chosen from others. A flag that is chosen replaces all their values for it. */
    public ManagerOptions orElse(ManagerOptions others) {
        Map<String, String> variables = new TreeMap<>(others.environment);
        variables.putAll(environment);
        Set<String> chosen = flags.stream().map(ManagerOptions::name).collect(toSet());
        return new ManagerOptions(
                namespace.isEmpty() ? others.namespace : namespace,
                image.isEmpty() ? others.image : image,
                replicas == 0 ? others.replicas : replicas,
                memory.isEmpty() ? others.memory : memory,
                pullSecrets.isEmpty() ? others.pullSecrets : pullSecrets,
                variables,
                Stream.concat(flags.stream(), others.flags.stream().filter(flag -> !chosen.contains(name(flag))))
                        .sorted(comparing(ManagerOptions::name))
                        .toList(),
                registryCa.isEmpty() ? others.registryCa : registryCa);
    }

    static String name(String flag) {
        return flag.split("=", 2)[0];
    }
}
