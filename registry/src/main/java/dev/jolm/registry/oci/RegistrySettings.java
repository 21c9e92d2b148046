package dev.jolm.registry.oci;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to reach registries, and where to cache their content.
 *
 * @param insecureRegistries hosts, with or without a port, that may use plain HTTP or an untrusted certificate
 * @param caFiles PEM files, or directories of them, to trust in addition to the system CAs
 * @param environment contains the proxy variables
 */
public record RegistrySettings(
        Path cacheDir,
        long cacheBytes,
        List<String> insecureRegistries,
        List<Path> caFiles,
        List<RegistryMirror> mirrors,
        Map<String, String> environment,
        SignaturePolicy signatures) {
    public static final long DEFAULT_CACHE_BYTES = 4L << 30;

    /**
     * Validates the hosts.
     *
     * @throws RegistryException if an insecure registry is not a valid host
     */
    public RegistrySettings {
        for (String host : insecureRegistries) {
            if (!ImageReference.isRegistry(host)) {
                throw new RegistryException("the insecure registry \"" + UntrustedTextFormatter.oneLine(host)
                        + "\" must be HOST or HOST:PORT, with no scheme or path");
            }
        }
    }

    /** No signature is required. */
    public RegistrySettings(
            Path cacheDir,
            long cacheBytes,
            List<String> insecureRegistries,
            List<Path> caFiles,
            List<RegistryMirror> mirrors,
            Map<String, String> environment) {
        this(cacheDir, cacheBytes, insecureRegistries, caFiles, mirrors, environment, SignaturePolicy.NONE);
    }

    public RegistrySettings withSignatures(SignaturePolicy policy) {
        return new RegistrySettings(cacheDir, cacheBytes, insecureRegistries, caFiles, mirrors, environment, policy);
    }

    public RegistrySettings withMirrors(List<RegistryMirror> others) {
        return new RegistrySettings(cacheDir, cacheBytes, insecureRegistries, caFiles, others, environment, signatures);
    }

    /** No mirrors, proxies, extra CAs or insecure registries. */
    public static RegistrySettings of(Path cacheDir) {
        return new RegistrySettings(cacheDir, DEFAULT_CACHE_BYTES, List.of(), List.of(), List.of(), Map.of());
    }

    /** Leaves out the environment, which may hold secrets. */
    @Override
    public String toString() {
        return "cache " + cacheDir + ", insecure " + insecureRegistries + ", CAs " + caFiles + ", mirrors " + mirrors;
    }
}
