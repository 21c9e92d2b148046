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
 * What a rendering depends on besides the bundle and its target.
 *
 * @param certificates by the name of the Deployment that serves with it. One that is missing is rendered blank
 * @param existing finds a live object. Some names, priorities and volumes are kept from those
 * @param webhookConfigurations those of this release and earlier ones, which are updated under their names
 */
public record RenderConfig(
        DeploymentOverrides overrides,
        Map<String, TlsData> certificates,
        BiFunction<Gvk, ObjectKey, Optional<Resource>> existing,
        List<? extends Resource> webhookConfigurations) {
    public static final RenderConfig DEFAULT = of(DeploymentOverrides.NONE);

    /**
     * A serving certificate, as objects hold it.
     *
     * @param secretData the Secret's keys, with their values in base64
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
