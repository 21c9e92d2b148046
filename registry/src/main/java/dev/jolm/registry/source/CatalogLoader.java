package dev.jolm.registry.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.ConfigMapCatalogReader;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.GrpcCatalogClient;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads the catalog of a CatalogSource. It throws {@link RegistryException} if the origin cannot be reached, and
 * {@link InputException} if the spec or the content is invalid.
 */
public final class CatalogLoader {
    private static final List<String> SECRET_KEYS = List.of(".dockerconfigjson", ".dockercfg");
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private final BiFunction<ApiType, ObjectKey, Optional<KubeObject>> objects;
    private final Function<ObjectKey, Optional<ObjectKey>> globalPullSecret;

    /** @param objects gets a Secret or ConfigMap from the cluster */
    public CatalogLoader(BiFunction<ApiType, ObjectKey, Optional<KubeObject>> objects) {
        this(objects, catalog -> Optional.empty());
    }

    /** @param globalPullSecret the Secret that a CatalogSource may use besides its own */
    public CatalogLoader(
            BiFunction<ApiType, ObjectKey, Optional<KubeObject>> objects,
            Function<ObjectKey, Optional<ObjectKey>> globalPullSecret) {
        this.objects = objects;
        this.globalPullSecret = globalPullSecret;
    }

    /** Reads the catalog once, from any origin. To follow changes, use the origin-specific methods. */
    public CatalogLoadResult load(CatalogSource source, ImageClient imageClient, DiskSpool spool)
            throws InterruptedException {
        CatalogOrigin origin = CatalogOrigin.of(source);
        if (origin instanceof CatalogOrigin.Image image) {
            return requireUsable(
                    fromImage(source, ImageReference.parse(image.image()), image.catalogDir(), imageClient, spool));
        }
        if (!(origin instanceof CatalogOrigin.Invalid)) {
            imageClient.signaturePolicy().requireExempt(source.key());
        }
        if (origin instanceof CatalogOrigin.Address address) {
            return requireUsable(fromAddress(address.address(), spool));
        }
        if (origin instanceof CatalogOrigin.ConfigMap configMap) {
            return requireUsable(fromConfigMap(configMap(configMap.key()), spool));
        }
        throw new InputException(((CatalogOrigin.Invalid) origin).problem());
    }

    /** An empty catalog is valid, but one in which every package is broken is not. */
    public static CatalogLoadResult requireUsable(CatalogLoadResult loaded) {
        if (loaded.catalog().packages().isEmpty() && !loaded.errors().isEmpty()) {
            throw new InputException(UntrustedTextFormatter.list(loaded.errors(), 3));
        }
        return loaded;
    }

    public CatalogLoadResult fromImage(
            CatalogSource source, ImageReference image, String catalogDir, ImageClient imageClient, DiskSpool spool) {
        return withCredentials(source, credentials -> imageClient.catalog(image, credentials, catalogDir, spool));
    }

    public KubeObject configMap(ObjectKey key) {
        return objects.apply(BuiltInTypes.CONFIG_MAP, key)
                .orElseThrow(() ->
                        new InputException("ConfigMap " + key + " does not exist; create it, or fix spec.configMap"));
    }

    public static CatalogLoadResult fromConfigMap(KubeObject configMap, DiskSpool spool) {
        return ConfigMapCatalogReader.read(Json.textMap(configMap.json().path("data")), configMap.describe(), spool);
    }

    private static CatalogLoadResult fromAddress(String address, DiskSpool spool) throws InterruptedException {
        var changes = new Semaphore(0);
        try (GrpcCatalogClient client = GrpcCatalogClient.connect(address, changes::release)) {
            for (GrpcCatalogClient.State state = client.state(); !state.ready(); state = client.state()) {
                if (!state.error().isEmpty()) {
                    throw new RegistryException(state.error());
                }
                if (!changes.tryAcquire(CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                    throw new RegistryException(address + " does not respond");
                }
            }
            return client.load(spool);
        }
    }

    /** The source's {@code spec.secrets}, and then the global pull secret if it may use that. */
    public List<ObjectKey> pullSecrets(CatalogSource source) {
        Stream<ObjectKey> own = source.spec().secrets().stream()
                .filter(name -> !name.isEmpty())
                .map(name -> new ObjectKey(source.namespace(), name));
        return Stream.concat(own, globalPullSecret.apply(source.key()).stream()).toList();
    }

    /**
     * Runs a pull with the source's {@link #pullSecrets}. As in the kubelet, an unusable Secret does not stop the pull,
     * but is reported if the pull fails.
     */
    public <T> T withCredentials(CatalogSource source, Function<RegistryCredentials, T> pull) {
        List<RegistryCredentials> found = new ArrayList<>();
        List<String> unusable = new ArrayList<>();
        pullSecrets(source).forEach(key -> {
            try {
                found.add(credentials(key, source));
            } catch (RegistryException e) {
                unusable.add(Objects.toString(e.getMessage()));
            }
        });
        try {
            return pull.apply(RegistryCredentials.merge(found));
        } catch (RegistryException e) {
            throw unusable.isEmpty()
                    ? e
                    : new RegistryException(e.getMessage() + ". Also, " + String.join("; ", unusable), e);
        }
    }

    private RegistryCredentials credentials(ObjectKey key, CatalogSource source) {
        String namedBy =
                globalPullSecret.apply(source.key()).equals(Optional.of(key)) ? "--global-pull-secret" : "spec.secrets";
        KubeObject secret = objects.apply(BuiltInTypes.SECRET, key)
                .orElseThrow(() -> new RegistryException("Secret " + key + " of " + namedBy + " does not exist"));
        return SECRET_KEYS.stream()
                .map(secret.json().path("data")::path)
                .filter(JsonNode::isTextual)
                .map(content -> RegistryCredentials.fromDockerConfig(
                        Base64.getDecoder().decode(content.asText()), secret.describe()))
                .findFirst()
                .orElseThrow(() -> new RegistryException(secret.describe() + " has no key " + SECRET_KEYS.get(0)
                        + "; create it with \"kubectl create secret docker-registry\""));
    }
}
