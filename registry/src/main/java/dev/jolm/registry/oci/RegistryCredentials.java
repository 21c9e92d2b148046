package dev.jolm.registry.oci;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Logins for any number of registries. Each is sent only to its own registry. */
public final class RegistryCredentials {
    public static final RegistryCredentials NONE = new RegistryCredentials(List.of());

    private final List<Function<ImageReference, List<RegistryLogin>>> sources;

    private RegistryCredentials(List<Function<ImageReference, List<RegistryLogin>>> sources) {
        this.sources = sources;
    }

    /**
     * Reads a pull secret's {@code .dockerconfigjson} or {@code .dockercfg}. Credential helpers that it names are never
     * run.
     *
     * @param displayName its name in messages, such as {@code Secret olm/pull}
     * @throws RegistryException if it is malformed
     */
    public static RegistryCredentials fromDockerConfig(byte[] content, String displayName) {
        return new RegistryCredentials(List.of(DockerConfig.parse(content, displayName)::stored));
    }

    /** The credentials saved by {@code podman login} and {@code docker login}, read only when an image is requested. */
    public static RegistryCredentials ofUser(Map<String, String> environment) {
        return new RegistryCredentials(List.of(new UserAuthFileReader(environment)::find));
    }

    /** All of them, tried in this order. */
    public static RegistryCredentials merge(List<RegistryCredentials> several) {
        return new RegistryCredentials(
                several.stream().flatMap(each -> each.sources.stream()).toList());
    }

    /** The logins to try for an image. The last is anonymous, so that a stale password does not hide a public image. */
    List<RegistryLogin> logins(ImageReference image) {
        Map<String, RegistryLogin> distinct = new LinkedHashMap<>();
        Stream.concat(
                        sources.stream().flatMap(source -> source.apply(image).stream()),
                        Stream.of(RegistryLogin.ANONYMOUS))
                .forEach(login -> distinct.putIfAbsent(login.fingerprint(), login));
        return List.copyOf(distinct.values());
    }
}
