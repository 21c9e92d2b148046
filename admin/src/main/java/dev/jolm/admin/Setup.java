package dev.jolm.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.crd.Crds;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Puts on a cluster what jolm needs there. Every step can be repeated. */
public final class Setup {
    private static final Duration CRD_PATIENCE = Duration.ofMinutes(1);
    private static final Duration CATALOG_PATIENCE = Duration.ofMinutes(10);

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
        for (Applied crd : applied) {
            await(Types.CRD, Key.cluster(crd.name()), CRD_PATIENCE, seen -> seen.isTrue("Established"));
        }
        return applied;
    }

    public void createNamespace(String name) {
        kube.apply(Types.NAMESPACE, Types.NAMESPACE.newObject("", name));
    }

    /** Offers the catalog that a gRPC server has at {@code HOST:PORT}. */
    public void addCatalog(Key key, String address, String displayName) {
        ObjectNode source = CatalogSource.TYPE.newObject(key.namespace(), key.name());
        source.putObject("spec")
                .put("sourceType", "grpc")
                .put("address", address)
                .put("displayName", displayName);
        kube.apply(CatalogSource.TYPE, source);
    }

    /**
     * Returns once the manager has read a catalog.
     *
     * @throws InputException with the cause, if it could not
     */
    public void awaitCatalog(Key key) throws InterruptedException, TimeoutException {
        String state = "/status/connectionState/lastObservedState";
        Resource source = await(
                CatalogSource.TYPE,
                key,
                CATALOG_PATIENCE,
                seen -> Set.of("READY", "TRANSIENT_FAILURE").contains(seen.text(state)));
        if (!source.text(state).equals("READY")) {
            throw new InputException(source.describe() + ": " + source.text("/status/message"));
        }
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

    private Resource await(ApiType type, Key key, Duration patience, Predicate<Resource> isSettled)
            throws InterruptedException, TimeoutException {
        BlockingQueue<Resource> settled = new LinkedBlockingQueue<>();
        Watch watch = kube.watch(type, Selection.of(key), object -> {
            if (isSettled.test(object)) {
                settled.add(object);
            }
        });
        try (watch) {
            Resource object = settled.poll(patience.toSeconds(), TimeUnit.SECONDS);
            if (object == null) {
                throw new TimeoutException(type.kind() + " " + key + " is not ready after " + patience.toSeconds()
                        + " s; its status tells why");
            }
            return object;
        }
    }
}
