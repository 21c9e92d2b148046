package dev.jolm.manager.packages;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.packages.http.Listener;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.packages.PackageManifest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has every replica serve the shared certificate. The leader also issues it, and makes the APIService trust it. */
final class Registration implements Reconciler {
    static final String SERVICE = "jolm-packages";
    static final Key API_SERVICE = Key.cluster(PackageManifest.TYPE.gvk().version() + "." + Routes.GROUP);

    private static final Logger LOG = LoggerFactory.getLogger(Registration.class);
    private static final int GROUP_PRIORITY = 2000;
    private static final int VERSION_PRIORITY = 15;
    /** Timers do not count the time in which a machine sleeps. */
    private static final Duration LONGEST_SLEEP = Duration.ofHours(12);

    private final Cluster cluster;
    private final Listener listener;
    private final boolean besideApiServer;
    private final Key secret;
    private final List<String> hosts;

    Registration(Cluster cluster, Listener listener, String namespace, boolean besideApiServer) {
        this.cluster = cluster;
        this.listener = listener;
        this.besideApiServer = besideApiServer;
        this.secret = new Key(namespace, SERVICE + "-tls");
        this.hosts = List.of(SERVICE + "." + namespace + ".svc");
    }

    @Override
    public String name() {
        return "package-api";
    }

    @Override
    public void watch(Triggers triggers) {
        Set<Key> own = Set.of(secret, API_SERVICE, new Key(secret.namespace(), SERVICE));
        Function<Resource, Collection<Key>> concerned =
                object -> own.contains(object.key()) ? List.of(secret) : List.of();
        triggers.on(cluster.secrets, concerned);
        triggers.on(cluster.services, concerned);
        triggers.on(cluster.apiServices, concerned);
        cluster.leadership().onChange(() -> triggers.wake(secret, "leadership"));
        triggers.wake(secret, "start");
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public Next reconcile(Key key) {
        Instant now = cluster.now();
        boolean leading = cluster.leadership().isLeading();
        Optional<Keyring> ring = cluster.secrets
                .get(secret)
                .flatMap(found -> Keyring.read(Json.textMap(found.json().path("data")), hosts));
        ring.ifPresent(stored -> present(stored, now));
        if (leading) {
            Keyring renewed = Keyring.renewed(ring, hosts, now);
            store(renewed);
            present(renewed, now);
            register(renewed.caBundle());
            ring = Optional.of(renewed);
        }
        Duration wait = ring.flatMap(known -> known.nextChange(now))
                .map(time -> Duration.between(now, time))
                .orElse(LONGEST_SLEEP);
        return Next.after(Collections.min(List.of(wait, LONGEST_SLEEP)));
    }

    private void present(Keyring ring, Instant now) {
        listener.present(ring.serving(
                cluster.apiServices
                        .get(API_SERVICE)
                        .map(found -> found.text("/spec/caBundle"))
                        .orElse(""),
                now));
    }

    private void store(Keyring ring) {
        ObjectNode object = Labels.managed(Types.SECRET.newObject(secret.namespace(), secret.name()));
        cluster.writer().apply(object.set("data", Json.tree(ring.data())));
    }

    private void register(String caBundle) {
        if (besideApiServer) {
            routeToLoopback(caBundle);
            return;
        }
        // One that leads elsewhere is another server's, such as upstream's before a take-over.
        cluster.apiServices
                .get(API_SERVICE)
                .filter(found -> found.text("/spec/service/name").equals(SERVICE)
                        && found.text("/spec/service/namespace").equals(secret.namespace()))
                .filter(found -> !found.text("/spec/caBundle").equals(caBundle))
                .ifPresent(found -> {
                    ObjectNode patch = Json.object();
                    patch.putObject("spec").put("caBundle", caBundle).putNull("insecureSkipTLSVerify");
                    cluster.writer().patch(found, patch);
                });
    }

    private void routeToLoopback(String caBundle) {
        ObjectNode service = Labels.managed(Types.SERVICE.newObject(secret.namespace(), SERVICE));
        service.putObject("spec").put("type", "ExternalName").put("externalName", "localhost");
        cluster.writer().apply(service);
        ObjectNode apiService = Types.API_SERVICE.newObject("", API_SERVICE.name());
        apiService
                .putObject("spec")
                .put("group", Routes.GROUP)
                .put("version", PackageManifest.TYPE.gvk().version())
                .put("groupPriorityMinimum", GROUP_PRIORITY)
                .put("versionPriority", VERSION_PRIORITY)
                .put("caBundle", caBundle)
                .putObject("service")
                .put("namespace", secret.namespace())
                .put("name", SERVICE)
                .put("port", listener.address().getPort());
        cluster.writer().apply(apiService);
    }

    /** An APIService that nothing answers would keep every namespace from being deleted. */
    @Override
    public void close() {
        try {
            if (besideApiServer && listener.hasCertificate()) {
                cluster.kube().delete(Types.API_SERVICE, API_SERVICE);
            }
        } catch (ApiException e) {
            LOG.debug("APIService {} stays: {}", API_SERVICE, e.getMessage());
        }
    }
}
