package dev.jolm.registry.oci;

import dev.jolm.model.Text;
import dev.jolm.registry.RegistryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How registries are reached, and where their content is kept.
 *
 * @param insecureRegistries hosts, with or without a port, that may use plain HTTP or an untrusted certificate
 * @param caFiles PEM files, or folders of them, to trust besides the system's authorities
 * @param environment holds the proxy variables
 */
public record RegistrySettings(
        Path cacheDir,
        long cacheBytes,
        List<String> insecureRegistries,
        List<Path> caFiles,
        List<Mirror> mirrors,
        Map<String, String> environment) {
    public static final long DEFAULT_CACHE_BYTES = 4L << 30;

    /**
     * Checks the hosts.
     *
     * @throws RegistryException if an insecure registry is no host
     */
    public RegistrySettings {
        for (String host : insecureRegistries) {
            if (!ImageReference.isRegistry(host)) {
                throw new RegistryException("the insecure registry \"" + Text.oneLine(host)
                        + "\" must be HOST or HOST:PORT, with no scheme or path");
            }
        }
    }

    /** No mirrors, proxies or exceptions to trust. */
    public static RegistrySettings of(Path cacheDir) {
        return new RegistrySettings(cacheDir, DEFAULT_CACHE_BYTES, List.of(), List.of(), List.of(), Map.of());
    }

    /** Leaves out the environment, which may hold secrets. */
    @Override
    public String toString() {
        return "cache " + cacheDir + ", insecure " + insecureRegistries + ", CAs " + caFiles + ", mirrors " + mirrors;
    }
}
