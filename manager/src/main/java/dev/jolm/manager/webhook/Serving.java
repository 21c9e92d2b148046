package dev.jolm.manager.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.install.Changes;
import dev.jolm.manager.install.Release;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.webhook.Server;
import dev.jolm.planner.webhook.ServerObjects;
import java.util.List;
import java.util.stream.Stream;

/** What a Deployment with a certificate needs before it starts, and what is pointed at it once it is ready. */
public final class Serving {
    private final Release release;
    private final Server server;
    private final ServerObjects objects;
    private final Changes changes;

    public Serving(Release release, ServerObjects objects, Changes changes) {
        this.release = release;
        this.server = objects.server();
        this.objects = objects;
        this.changes = changes;
    }

    /** The loss of an object that an owned APIService depends on has a reason of its own. */
    public Finding finding(Finding ofWebhooks) {
        return server.apis().isEmpty() ? ofWebhooks : Finding.API_SERVICE_BROKEN;
    }

    public void prepare() {
        Finding finding = finding(Finding.OUTDATED);
        var trust = new Trust(release, server.service());
        for (KubeObject caller : trust.distrusting(objects.ca())) {
            changes.add(
                    "add the CA to " + caller.describe(),
                    new Health(finding, caller.describe() + " does not trust the CA in Secret " + server.secret()),
                    () -> trust.extend(caller, objects.ca()));
        }
        changes.put(objects.secret(), finding, finding);
        objects.rbac().forEach(object -> changes.put(object, finding, finding));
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
    public void wire(boolean ready) {
        List<ObjectNode> apiServices = objects.apiServices();
        List<ObjectNode> webhooks = objects.webhookConfigurations();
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
        objects.conversions()
                .forEach((name, conversion) -> release.cluster()
                        .crds
                        .get(Key.cluster(name))
                        .ifPresent(crd -> CrdConversions.wire(release, changes, crd, conversion, ready)));
    }
}
