package dev.jolm.admin.takeover;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.source.ConfigMapCatalog;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogConnectionState;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.CatalogClient;
import dev.jolm.registry.oci.Credentials;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.Images;
import dev.jolm.registry.oci.NoCatalogException;
import dev.jolm.resolver.VisibleCatalog;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads catalogs from this machine, with the credentials that the manager will have. */
final class CatalogCheck {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);

    /** A catalog's verdict, and its content if it was read. */
    record Result(Survey.CatalogState state, VisibleCatalog visible) {}

    private final Kube kube;
    private final Images images;
    private final Spool spool;

    CatalogCheck(Kube kube, Images images, Spool spool) {
        this.kube = kube;
        this.images = images;
        this.spool = spool;
    }

    static Result missing(Key key) {
        return unread(key, 0, Survey.Access.UNREADABLE, "it does not exist");
    }

    /** What only the cluster can reach passes if upstream reads it there. What jolm finds malformed never does. */
    Result check(CatalogSource source, List<CatalogSource> all) throws InterruptedException {
        Key key = source.key();
        int priority = (int) Math.max(
                Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, source.spec().priority()));
        boolean ready = source.isIn(CatalogConnectionState.READY);
        Optional<CatalogSource> host =
                all.stream().filter(other -> isServedBy(source, other)).findFirst();
        if (host.isPresent()) {
            return unread(
                    key,
                    priority,
                    Survey.Access.UNREADABLE,
                    "its address is the Service of " + host.get().describe()
                            + ", which goes with upstream, so give it that one's spec.image instead");
        }
        try {
            Catalog content = load(source).catalog();
            return new Result(
                    new Survey.CatalogState(
                            key,
                            Survey.Access.READ,
                            content.packages().size() + (content.packages().size() == 1 ? " package" : " packages")),
                    VisibleCatalog.of(key, priority, content));
        } catch (RegistryException e) {
            String how = e instanceof NoCatalogException
                    ? "jolm will run it as a pod, as upstream does"
                    : "upstream reads it, but this machine cannot: " + e.getMessage();
            return ready
                    ? unread(key, priority, Survey.Access.IN_CLUSTER_ONLY, how)
                    : unread(
                            key,
                            priority,
                            Survey.Access.UNREADABLE,
                            e.getMessage() + ", and its state in the cluster is not READY");
        } catch (InputException e) {
            return unread(key, priority, Survey.Access.UNREADABLE, Objects.toString(e.getMessage()));
        }
    }

    private static boolean isServedBy(CatalogSource source, CatalogSource other) {
        String service = other.name().replace('.', '-') + "." + other.namespace();
        return other.spec().address().isEmpty()
                && source.spec().address().matches(Pattern.quote(service) + "(\\.svc[^:]*)?:\\d+");
    }

    private static Result unread(Key key, int priority, Survey.Access access, String why) {
        return new Result(new Survey.CatalogState(key, access, why), VisibleCatalog.unavailable(key, priority, why));
    }

    private LoadedCatalog load(CatalogSource source) throws InterruptedException {
        CatalogSource.Spec spec = source.spec();
        if (!spec.sourceType().equals("grpc")) {
            var key = new Key(source.namespace(), spec.configMap());
            KubeObject configMap = Optional.of(key)
                    .filter(named -> !named.name().isEmpty())
                    .flatMap(named -> kube.get(Types.CONFIG_MAP, named))
                    .orElseThrow(() -> new InputException("its spec.configMap names no ConfigMap"));
            return ConfigMapCatalog.read(Json.textMap(configMap.json().path("data")), configMap.describe(), spool);
        }
        return spec.address().isEmpty()
                ? images.catalog(
                        ImageReference.parse(spec.image()),
                        credentials(source),
                        source.text("/spec/grpcPodConfig/extractContent/catalogDir"),
                        spool)
                : download(spec.address());
    }

    private LoadedCatalog download(String address) throws InterruptedException {
        var changes = new Semaphore(0);
        try (CatalogClient client = CatalogClient.connect(address, changes::release)) {
            for (CatalogClient.State state = client.state(); !state.ready(); state = client.state()) {
                if (!state.error().isEmpty()) {
                    throw new RegistryException(state.error());
                }
                if (!changes.tryAcquire(CONNECT_PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    throw new RegistryException(address + " does not answer");
                }
            }
            return client.load(spool);
        }
    }

    private Credentials credentials(CatalogSource source) {
        return Credentials.merge(source.spec().secrets().stream()
                .filter(name -> !name.isEmpty())
                .flatMap(name -> kube.get(Types.SECRET, new Key(source.namespace(), name)).stream())
                .flatMap(secret -> Stream.of("/data/.dockerconfigjson", "/data/.dockercfg")
                        .map(secret::text)
                        .filter(content -> !content.isEmpty())
                        .map(content ->
                                Credentials.fromDockerConfig(Base64.getDecoder().decode(content), secret.describe())))
                .toList());
    }
}
