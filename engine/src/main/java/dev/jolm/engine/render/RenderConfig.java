package dev.jolm.engine.render;

import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The inputs to rendering other than the bundle and its target.
 *
 * @param certificates keyed by Deployment name. A missing certificate is rendered blank
 * @param existing looks up a live object, from which some names, priorities and volumes are kept
 * @param webhookConfigurations those of this and earlier releases, which are updated and keep their names
 */
public record RenderConfig(
        DeploymentOverrides overrides,
        Map<String, TlsData> certificates,
        BiFunction<Gvk, ObjectKey, Optional<Resource>> existing,
        List<? extends Resource> webhookConfigurations) {
    public static final RenderConfig DEFAULT = of(DeploymentOverrides.NONE);

    /**
     * A serving certificate, encoded for Kubernetes objects.
     *
     * @param secretData the Secret's data, in base64
     * @param ca in PEM
     */
    public record TlsData(Map<String, String> secretData, String ca, String caHash) {
        private static final TlsData BLANK = new TlsData(Map.of(), "", "");
    }

    /** For a first install, before any certificate is issued. */
    public static RenderConfig of(DeploymentOverrides overrides) {
        return new RenderConfig(overrides, Map.of(), (kind, key) -> Optional.empty(), List.of());
    }

    public RenderConfig withCertificates(Map<String, TlsData> issued) {
        return new RenderConfig(overrides, issued, existing, webhookConfigurations);
    }

    TlsData certificate(String deployment) {
        return certificates.getOrDefault(deployment, TlsData.BLANK);
    }

    Optional<Resource> existing(ApiType type, ObjectKey key) {
        return existing.apply(type.gvk(), key);
    }
}
