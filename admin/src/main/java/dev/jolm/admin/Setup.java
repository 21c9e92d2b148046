package dev.jolm.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.crd.Crds;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Puts on a cluster what jolm needs there. Every step can be repeated. */
public final class Setup {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Kube kube;

    /** What applying did to an object, in kubectl's words. */
    public enum Change {
        created,
        configured,
        unchanged
    }

    public record Applied(String name, Change change) {}

    public Setup(Kube kube) {
        this.kube = kube;
    }

    /** Applies OLM's CRDs, and returns once the API server serves them. */
    public List<Applied> applyCrds() throws InterruptedException, TimeoutException {
        List<Applied> applied = Crds.all().stream().map(this::apply).toList();
        awaitEstablished(applied.stream().map(Applied::name).toList());
        return applied;
    }

    public void createNamespace(String name) {
        kube.apply(Types.NAMESPACE, Types.NAMESPACE.newObject("", name));
    }

    /** Offers the catalog that a gRPC server has at {@code HOST:PORT}. */
    public void addCatalog(Key key, String address, String displayName) {
        ObjectNode source = CatalogSource.TYPE.newObject(key.namespace(), key.name());
        source.putObject("spec").put("sourceType", "grpc").put("address", address).put("displayName", displayName);
        kube.apply(CatalogSource.TYPE, source);
    }

    /** Returns once the manager has read these catalogs, which are all in one namespace. */
    public void awaitCatalogs(String namespace, List<String> names) throws InterruptedException, TimeoutException {
        await(
                CatalogSource.TYPE,
                Selection.in(namespace),
                names,
                source -> source.text("/status/connectionState/lastObservedState").equals("READY"));
    }

    private Applied apply(ObjectNode crd) {
        Key key = new KubeObject(crd).key();
        Optional<KubeObject> before = kube.get(Types.CRD, key);
        KubeObject after = kube.apply(Types.CRD, crd);
        return new Applied(
                key.name(),
                before.map(old -> old.generation() == after.generation() ? Change.unchanged : Change.configured)
                        .orElse(Change.created));
    }

    private void awaitEstablished(List<String> names) throws InterruptedException, TimeoutException {
        // By name, since a cluster's other CRDs may run to hundreds of megabytes.
        for (String name : names) {
            await(Types.CRD, Selection.of(Key.cluster(name)), List.of(name), crd -> crd.isTrue("Established"));
        }
    }

    private void await(ApiType type, Selection selection, List<String> names, Predicate<Resource> isReady)
            throws InterruptedException, TimeoutException {
        Set<String> awaited = ConcurrentHashMap.newKeySet();
        awaited.addAll(names);
        var left = new CountDownLatch(awaited.size());
        Watch watch = kube.watch(type, selection, object -> {
            if (isReady.test(object) && awaited.remove(object.name())) {
                left.countDown();
            }
        });
        try (watch) {
            if (!left.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new TimeoutException(type.kind() + " " + Text.list(awaited, 3) + " is not ready after "
                        + PATIENCE.toSeconds() + " s; \"kubectl describe " + type.plural() + "\" tells why");
            }
        }
    }
}
