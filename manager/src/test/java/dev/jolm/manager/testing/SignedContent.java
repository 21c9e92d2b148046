package dev.jolm.manager.testing;

import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.registry.oci.AllowedRegistries;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.RegistryMirror;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.registry.signature.SigningKey;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Signs images, and restarts the manager with a signature policy. */
public final class SignedContent {
    public static final SigningKey KEY = SigningKey.generate();
    public static final SigningKey OTHER_KEY = SigningKey.generate();

    private SignedContent() {}

    /** Returns the image, by digest. */
    public static String sign(String image) {
        return new ImageClient(ManagerExtension.settings().registries())
                .sign(ImageReference.parse(image), RegistryCredentials.NONE, KEY)
                .toString();
    }

    /** Every image needs this key's signature. */
    public static SignaturePolicy trusting(SigningKey key) {
        return SignaturePolicy.requiring(List.of(key.publicKey()));
    }

    /** The manager keeps its cache, and could ask a node for images. */
    public static void restart(SignaturePolicy policy, RegistryMirror... mirrors) {
        ManagerSettings usual = ManagerExtension.settings();
        var registries = new RegistrySettings(
                usual.registries().cacheDir(),
                RegistrySettings.DEFAULT_CACHE_BYTES,
                List.of(),
                List.of(),
                List.of(mirrors),
                Map.of(),
                policy);
        ManagerExtension.restart(new ManagerSettings(
                        usual.namespace(), null, false, Set.of(), registries, usual.clock())
                .withCatalogPolicy(new CatalogSourceRestrictions(
                        TenantCatalogMode.authorized, AllowedRegistries.ANY, false, "registry.invalid/jolm:1")));
    }
}
