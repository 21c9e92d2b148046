package dev.jolm.client.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Creates the objects that jolm needs in a cluster. Every step is idempotent. */
public final class ClusterSetupSteps {
    private static final Duration CRD_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration CATALOG_TIMEOUT = Duration.ofMinutes(10);

    private final KubeClient kube;

    public ClusterSetupSteps(KubeClient kube) {
        this.kube = kube;
    }

    public void applyCrds() throws InterruptedException, TimeoutException {
        OlmCrds.all().forEach(crd -> kube.apply(BuiltInTypes.CRD, crd));
        awaitCrds();
    }

    /** Returns once the API server serves OLM's CRDs. */
    public void awaitCrds() throws InterruptedException, TimeoutException {
        for (ObjectNode crd : OlmCrds.all()) {
            await(BuiltInTypes.CRD, new KubeObject(crd).key(), CRD_TIMEOUT, seen -> seen.isTrue("Established"));
        }
    }

    public void applyUserRoles() {
        SetupManifests.userRoles().forEach(role -> kube.apply(BuiltInTypes.CLUSTER_ROLE, role));
    }

    public void createNamespace(String name) {
        kube.apply(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", name));
    }

    /** Creates a CatalogSource for the gRPC server at {@code HOST:PORT}. */
    public void addCatalog(ObjectKey key, String address, String displayName) {
        ObjectNode source = CatalogSource.TYPE.newObject(key.namespace(), key.name());
        source.putObject("spec")
                .put("sourceType", "grpc")
                .put("address", address)
                .put("displayName", displayName);
        kube.apply(CatalogSource.TYPE, source);
    }

    /**
     * Waits until the manager has loaded a catalog.
     *
     * @throws InputException with the cause, if loading failed
     */
    public void awaitCatalog(ObjectKey key) throws InterruptedException, TimeoutException {
        var source = CatalogSource.of(await(
                        CatalogSource.TYPE,
                        key,
                        CATALOG_TIMEOUT,
                        seen -> Stream.of(CatalogConnectionState.READY, CatalogConnectionState.TRANSIENT_FAILURE)
                                .anyMatch(CatalogSource.of(seen.json())::isIn))
                .json());
        if (!source.isIn(CatalogConnectionState.READY)) {
            throw new InputException(source.describe() + ": " + source.status().message());
        }
    }

    private Resource await(ApiType type, ObjectKey key, Duration timeout, Predicate<Resource> isSettled)
            throws InterruptedException, TimeoutException {
        BlockingQueue<Resource> settled = new LinkedBlockingQueue<>();
        ListWatcher watch = kube.watch(type, ListOptions.of(key), object -> {
            if (isSettled.test(object)) {
                settled.add(object);
            }
        });
        try (watch) {
            Resource object = settled.poll(timeout.toSeconds(), TimeUnit.SECONDS);
            if (object == null) {
                throw new TimeoutException(type.kind() + " " + key + " is not ready after " + timeout.toSeconds()
                        + " s; check its status");
            }
            return object;
        }
    }
}
