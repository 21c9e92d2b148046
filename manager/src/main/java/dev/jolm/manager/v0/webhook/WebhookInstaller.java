package dev.jolm.manager.v0.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.manager.v0.install.CsvObjectWriteCollector;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import java.util.List;
import java.util.stream.Stream;

/**
 * Installs what a webhook or API server Deployment needs before it starts, and the objects that point at it once it is
 * ready.
 */
public final class WebhookInstaller {
    private final CsvReconcileContext context;
    private final WebhookDeployment server;
    private final WebhookDeploymentObjectRenderer objects;
    private final CsvObjectWriteCollector writes;

    public WebhookInstaller(
            CsvReconcileContext context, WebhookDeploymentObjectRenderer objects, CsvObjectWriteCollector writes) {
        this.context = context;
        this.server = objects.server();
        this.objects = objects;
        this.writes = writes;
    }

    /** A problem with an object that an owned APIService depends on is reported with its own reason. */
    public Finding finding(Finding ofWebhooks) {
        return server.apis().isEmpty() ? ofWebhooks : Finding.API_SERVICE_BROKEN;
    }

    public void prepare() {
        Finding finding = finding(Finding.OUTDATED);
        var trust = new CaBundleUpdater(context, server.service());
        for (KubeObject caller : trust.missingCa(objects.ca())) {
            writes.add(
                    "add the CA to " + caller.describe(),
                    new CsvComponentHealth(
                            finding, caller.describe() + " does not trust the CA in Secret " + server.secret()),
                    () -> trust.extend(caller, objects.ca()));
        }
        writes.put(objects.secret(), finding, finding);
        objects.rbac().forEach(object -> writes.put(object, finding, finding));
        // The previous release's pods keep serving through the Service's current ports until the new pods are ready.
        if (context.builtIn()
                .services
                .get(server.service())
                .filter(live ->
                        context.lineage().earlier().stream().anyMatch(old -> CsvReplacementRelations.owns(old, live)))
                .isEmpty()) {
            writes.put(objects.service(), finding, finding);
        }
    }

    /**
     * Points conversion webhooks at the Deployment and, once it is ready, its admission webhooks and APIServices.
     *
     * @param ready whether all pods run the current template, and so serve the current certificate
     */
    public void wire(boolean ready) {
        List<ObjectNode> apiServices = objects.apiServices();
        List<ObjectNode> webhooks = objects.webhookConfigurations();
        if (!ready) {
            Stream.of(List.of(objects.service()), apiServices, webhooks)
                    .flatMap(List::stream)
                    .forEach(writes::keep);
            wireConversions(false);
            return;
        }
        writes.put(objects.service(), Finding.WEBHOOK_OUTDATED, Finding.WEBHOOK_OUTDATED);
        apiServices.forEach(object -> writes.put(object, Finding.API_SERVICE_BROKEN, Finding.API_SERVICE_BROKEN));
        wireConversions(true);
        webhooks.forEach(object -> writes.put(object, Finding.WEBHOOK_MISSING, Finding.WEBHOOK_OUTDATED));
    }

    /**
     * A conversion webhook that is configured early only fails requests until it is ready, while a missing one would
     * lose fields.
     */
    private void wireConversions(boolean ready) {
        objects.conversions()
                .forEach((name, conversion) -> context.builtIn()
                        .crds
                        .get(ObjectKey.cluster(name))
                        .ifPresent(crd -> ConversionWebhookInstaller.wire(context, writes, crd, conversion, ready)));
    }
}
