package dev.jolm.manager.packages;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.net.http.EmbeddedHttpServer;
import dev.jolm.net.tls.TlsContextFactory;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the shared certificate on every replica. The leader also issues it and sets the APIService's CA bundle. */
final class PackageApiCertificateReconciler implements Reconciler {
    private static final String GROUP = PackageManifest.TYPE.gvk().group();

    static final String SERVICE = "jolm-packages";
    static final ObjectKey API_SERVICE =
            ObjectKey.cluster(PackageManifest.TYPE.gvk().version() + "." + GROUP);

    private static final Logger LOG = LoggerFactory.getLogger(PackageApiCertificateReconciler.class);
    private static final int GROUP_PRIORITY = 2000;
    private static final int VERSION_PRIORITY = 15;
    /** Timers do not advance while the machine is suspended. */
    private static final Duration MAX_REQUEUE_DELAY = Duration.ofHours(12);

    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Leadership leadership;
    private final Clock clock;
    private final EmbeddedHttpServer server;
    private final boolean besideApiServer;
    private final ObjectKey secret;
    private final List<String> hosts;
    private volatile Map<String, String> served = Map.of();

    PackageApiCertificateReconciler(
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            Clock clock,
            EmbeddedHttpServer server,
            String namespace,
            boolean besideApiServer) {
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.leadership = leadership;
        this.clock = clock;
        this.server = server;
        this.besideApiServer = besideApiServer;
        this.secret = new ObjectKey(namespace, SERVICE + "-tls");
        this.hosts = List.of(SERVICE + "." + namespace + ".svc");
    }

    @Override
    public String name() {
        return "package-api";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        Set<ObjectKey> own = Set.of(secret, API_SERVICE, new ObjectKey(secret.namespace(), SERVICE));
        Function<Resource, Collection<ObjectKey>> concerned =
                object -> own.contains(object.key()) ? List.of(secret) : List.of();
        triggers.on(builtIn.secrets, concerned);
        triggers.on(builtIn.services, concerned);
        triggers.on(builtIn.apiServices, concerned);
        leadership.onChange(() -> triggers.wake(secret, "leadership"));
        triggers.wake(secret, "start");
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        Instant now = clock.instant();
        boolean leading = leadership.isLeading();
        Optional<PackageApiCertificates> certificates = builtIn.secrets
                .get(secret)
                .flatMap(found ->
                        PackageApiCertificates.read(Json.textMap(found.json().path("data")), hosts));
        certificates.ifPresent(stored -> serve(stored, now));
        if (leading) {
            PackageApiCertificates renewed = PackageApiCertificates.renewed(certificates, hosts, now);
            store(renewed);
            serve(renewed, now);
            register(renewed.caBundle());
            certificates = Optional.of(renewed);
        }
        Duration wait = certificates
                .flatMap(known -> known.nextChange(now))
                .map(time -> Duration.between(now, time))
                .orElse(MAX_REQUEUE_DELAY);
        return Requeue.after(Collections.min(List.of(wait, MAX_REQUEUE_DELAY)));
    }

    private void serve(PackageApiCertificates certificates, Instant now) {
        ServingCertificate certificate = certificates.serving(
                builtIn.apiServices
                        .get(API_SERVICE)
                        .map(found -> found.text("/spec/caBundle"))
                        .orElse(""),
                now);
        if (!certificate.data().equals(served)) {
            // Client certificates are verified per request instead: connections outlive CA changes, and a caller with
            // an unknown certificate may still have a token.
            server.reloadTls(TlsContextFactory.create(certificate.certifiedKey(), TlsContextFactory.TRUST_ALL));
            served = certificate.data();
        }
    }

    ObjectKey secret() {
        return secret;
    }

    boolean hasCertificate() {
        return !served.isEmpty();
    }

    private void store(PackageApiCertificates certificates) {
        ObjectNode object = Labels.managed(BuiltInTypes.SECRET.newObject(secret.namespace(), secret.name()));
        writer.apply(object.set("data", Json.tree(certificates.data())));
    }

    private void register(String caBundle) {
        if (besideApiServer) {
            routeToLoopback(caBundle);
            return;
        }
        // An APIService that points to another Service is not ours. It may be upstream OLM's, before a take-over.
        builtIn.apiServices
                .get(API_SERVICE)
                .filter(found -> found.text("/spec/service/name").equals(SERVICE)
                        && found.text("/spec/service/namespace").equals(secret.namespace()))
                .filter(found -> !found.text("/spec/caBundle").equals(caBundle))
                .ifPresent(found -> {
                    ObjectNode patch = Json.object();
                    patch.putObject("spec").put("caBundle", caBundle).putNull("insecureSkipTLSVerify");
                    writer.patch(found, patch);
                });
    }

    private void routeToLoopback(String caBundle) {
        ObjectNode service = Labels.managed(BuiltInTypes.SERVICE.newObject(secret.namespace(), SERVICE));
        service.putObject("spec").put("type", "ExternalName").put("externalName", "localhost");
        writer.apply(service);
        ObjectNode apiService = BuiltInTypes.API_SERVICE.newObject("", API_SERVICE.name());
        apiService
                .putObject("spec")
                .put("group", GROUP)
                .put("version", PackageManifest.TYPE.gvk().version())
                .put("groupPriorityMinimum", GROUP_PRIORITY)
                .put("versionPriority", VERSION_PRIORITY)
                .put("caBundle", caBundle)
                .putObject("service")
                .put("namespace", secret.namespace())
                .put("name", SERVICE)
                .put("port", server.address().getPort());
        writer.apply(apiService);
    }

    /** An APIService without a backend would block the deletion of every namespace. */
    @Override
    public void close() {
        try {
            if (besideApiServer && hasCertificate()) {
                kube.delete(BuiltInTypes.API_SERVICE, API_SERVICE);
            }
        } catch (ApiException e) {
            LOG.debug("Cannot delete APIService {}: {}", API_SERVICE, e.getMessage());
        }
    }
}
