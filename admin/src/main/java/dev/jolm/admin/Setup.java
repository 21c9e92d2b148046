package dev.jolm.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.admin.setup.Manifests;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogConnectionState;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.crd.Crds;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts on a cluster what jolm needs there. Every step can be repeated. */
public final class Setup {
    private static final Duration CRD_PATIENCE = Duration.ofMinutes(1);
    private static final Duration CATALOG_PATIENCE = Duration.ofMinutes(10);

    private final Kube kube;

    public Setup(Kube kube) {
        this.kube = kube;
    }

    public void applyCrds() throws InterruptedException, TimeoutException {
        Crds.all().forEach(crd -> kube.apply(Types.CRD, crd));
        awaitCrds();
    }

    /** Returns once the API server serves OLM's CRDs. */
    public void awaitCrds() throws InterruptedException, TimeoutException {
        for (ObjectNode crd : Crds.all()) {
            await(Types.CRD, new KubeObject(crd).key(), CRD_PATIENCE, seen -> seen.isTrue("Established"));
        }
    }

    public void applyUserRoles() {
        Manifests.userRoles().forEach(role -> kube.apply(Types.CLUSTER_ROLE, role));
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
        var source = CatalogSource.of(await(
                        CatalogSource.TYPE,
                        key,
                        CATALOG_PATIENCE,
                        seen -> Stream.of(CatalogConnectionState.READY, CatalogConnectionState.TRANSIENT_FAILURE)
                                .anyMatch(CatalogSource.of(seen.json())::isIn))
                .json());
        if (!source.isIn(CatalogConnectionState.READY)) {
            throw new InputException(source.describe() + ": " + source.status().message());
        }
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
