package dev.jolm.manager.webhook;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.install.Changes;
import dev.jolm.manager.install.Release;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.deployment.CertificateMounts;
import dev.jolm.planner.deployment.Overrides;
import dev.jolm.planner.webhook.AdmissionWebhooks;
import dev.jolm.planner.webhook.ApiServices;
import dev.jolm.planner.webhook.Conversions;
import dev.jolm.planner.webhook.Server;
import dev.jolm.planner.webhook.ServerObjects;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a Deployment with a certificate needs before it starts, and what is pointed at it once it is ready. */
public final class Serving {
    private final Release release;
    private final Server server;
    private final ServingCertificate certificate;
    private final ServerObjects objects;
    private final Changes changes;

    public Serving(Release release, Server server, ServingCertificate certificate, Changes changes) {
        this.release = release;
        this.server = server;
        this.certificate = certificate;
        this.objects = new ServerObjects(server);
        this.changes = changes;
    }

    public CertificateMounts mounts() {
        Set<String> volumes =
                release
                        .cluster()
                        .deployments
                        .get(release.csv().namespace(), server.deployment().name())
                        .stream()
                        .filter(live -> live.isTrue("Available"))
                        .flatMap(live -> Json.items(live.json().at("/spec/template/spec/volumes")))
                        .map(volume -> volume.path("name").asText())
                        .collect(toSet());
        return new CertificateMounts(server.secret().name(), certificate.caHash(), volumes);
    }

    /** The loss of an object that an owned APIService depends on has a reason of its own. */
    public Finding finding(Finding ofWebhooks) {
        return server.apis().isEmpty() ? ofWebhooks : Finding.API_SERVICE_BROKEN;
    }

    public void prepare() {
        Finding finding = finding(Finding.OUTDATED);
        var trust = new Trust(release, server.service());
        for (KubeObject caller : trust.distrusting(certificate.ca())) {
            changes.add(
                    "add the CA to " + caller.describe(),
                    new Health(finding, caller.describe() + " does not trust the CA in Secret " + server.secret()),
                    () -> trust.extend(caller, certificate.ca()));
        }
        changes.put(objects.secret(certificate.data(), certificate.caHash()), finding, finding);
        objects.rbac(release.cluster()::cached).forEach(object -> changes.put(object, finding, finding));
        // An earlier release's pods go on serving through its ports until ours are ready.
        if (release.cluster()
                .services
                .get(server.service())
                .filter(live -> release.lineage().earlier().stream().anyMatch(old -> Lineage.owns(old, live)))
                .isEmpty()) {
            changes.put(objects.service(), finding, finding);
        }
    }

    /**
     * Points conversion at the Deployment, and its webhooks and APIServices if it is time.
     *
     * @param ready whether all pods run the current template, and so serve the current certificate
     */
    public void wire(OperatorGroup group, Overrides overrides, boolean ready) {
        String ca = certificate.ca();
        List<ObjectNode> apiServices = ApiServices.render(
                server, ca, overrides, name -> release.cluster().apiServices.get(Key.cluster(name)));
        List<ObjectNode> webhooks = AdmissionWebhooks.render(server, group, ca, release.callers());
        if (!ready) {
            Stream.of(List.of(objects.service()), apiServices, webhooks)
                    .flatMap(List::stream)
                    .forEach(changes::keep);
            wireConversions(false);
            return;
        }
        changes.put(objects.service(), Finding.MISWIRED, Finding.MISWIRED);
        apiServices.forEach(object -> changes.put(object, Finding.API_SERVICE_BROKEN, Finding.API_SERVICE_BROKEN));
        wireConversions(true);
        webhooks.forEach(object -> changes.put(object, Finding.WEBHOOK_MISSING, Finding.MISWIRED));
    }

    /** A conversion that is wired early fails until it answers, where one that is not wired would lose fields. */
    private void wireConversions(boolean ready) {
        Conversions.render(server, certificate.ca())
                .forEach((name, conversion) -> release.cluster()
                        .crds
                        .get(Key.cluster(name))
                        .ifPresent(crd -> CrdConversions.wire(release, changes, crd, conversion, ready)));
    }
}
