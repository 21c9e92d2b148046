package dev.jolm.registry.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.source.ConfigMapCatalog;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.CatalogClient;
import dev.jolm.registry.oci.Credentials;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.Images;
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

/**
 * Reads the catalog of a CatalogSource. It throws {@link RegistryException} if the origin cannot be reached, and
 * {@link InputException} if the spec or the content is invalid.
 */
public final class CatalogLoader {
    private static final List<String> SECRET_KEYS = List.of(".dockerconfigjson", ".dockercfg");
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private final BiFunction<ApiType, Key, Optional<KubeObject>> objects;

    /** @param objects gets a Secret or ConfigMap from the cluster */
    public CatalogLoader(BiFunction<ApiType, Key, Optional<KubeObject>> objects) {
        this.objects = objects;
    }

    /** Reads the catalog once, from any origin. To follow changes, use the origin-specific methods. */
    public LoadedCatalog load(CatalogSource source, Images images, Spool spool) throws InterruptedException {
        CatalogOrigin origin = CatalogOrigin.of(source);
        if (origin instanceof CatalogOrigin.Image image) {
            return requireUsable(
                    fromImage(source, ImageReference.parse(image.image()), image.catalogDir(), images, spool));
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
    public static LoadedCatalog requireUsable(LoadedCatalog loaded) {
        if (loaded.catalog().packages().isEmpty() && !loaded.errors().isEmpty()) {
            throw new InputException(Text.list(loaded.errors(), 3));
        }
        return loaded;
    }

    public LoadedCatalog fromImage(
            CatalogSource source, ImageReference image, String catalogDir, Images images, Spool spool) {
        return withCredentials(source, credentials -> images.catalog(image, credentials, catalogDir, spool));
    }

    public KubeObject configMap(Key key) {
        return objects.apply(Types.CONFIG_MAP, key)
                .orElseThrow(() ->
                        new InputException("ConfigMap " + key + " does not exist; create it, or fix spec.configMap"));
    }

    public static LoadedCatalog fromConfigMap(KubeObject configMap, Spool spool) {
        return ConfigMapCatalog.read(Json.textMap(configMap.json().path("data")), configMap.describe(), spool);
    }

    private static LoadedCatalog fromAddress(String address, Spool spool) throws InterruptedException {
        var changes = new Semaphore(0);
        try (CatalogClient client = CatalogClient.connect(address, changes::release)) {
            for (CatalogClient.State state = client.state(); !state.ready(); state = client.state()) {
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

    /**
     * Runs a pull with the source's {@code spec.secrets}. As in the kubelet, an unusable Secret does not stop the pull,
     * but is reported if the pull fails.
     */
    public <T> T withCredentials(CatalogSource source, Function<Credentials, T> pull) {
        List<Credentials> found = new ArrayList<>();
        List<String> unusable = new ArrayList<>();
        source.spec().secrets().stream().filter(name -> !name.isEmpty()).forEach(name -> {
            try {
                found.add(credentials(new Key(source.namespace(), name)));
            } catch (RegistryException e) {
                unusable.add(Objects.toString(e.getMessage()));
            }
        });
        try {
            return pull.apply(Credentials.merge(found));
        } catch (RegistryException e) {
            throw unusable.isEmpty()
                    ? e
                    : new RegistryException(e.getMessage() + ". Also, " + String.join("; ", unusable), e);
        }
    }

    private Credentials credentials(Key key) {
        KubeObject secret = objects.apply(Types.SECRET, key)
                .orElseThrow(() -> new RegistryException("Secret " + key + " of spec.secrets does not exist"));
        return SECRET_KEYS.stream()
                .map(secret.json().path("data")::path)
                .filter(JsonNode::isTextual)
                .map(content ->
                        Credentials.fromDockerConfig(Base64.getDecoder().decode(content.asText()), secret.describe()))
                .findFirst()
                .orElseThrow(() -> new RegistryException(secret.describe() + " has no key " + SECRET_KEYS.get(0)
                        + "; create it with \"kubectl create secret docker-registry\""));
    }
}
