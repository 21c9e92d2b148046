package dev.jolm.check.bundle;

import dev.jolm.check.finding.Rule;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.render.DeploymentRenderer;
import dev.jolm.planner.render.WebhookType;
import dev.jolm.planner.render.WebhookValidator;
import java.util.List;
import java.util.stream.Stream;

/** The webhooks and APIServices that a CSV serves. */
final class WebhookRules {
    private static final int MAX_TIMEOUT_SECONDS = 30;

    private WebhookRules() {}

    static void check(Subject bundle, Notes notes) {
        List<CsvSpec.Webhook> webhooks = bundle.spec().webhookdefinitions();
        for (int i = 0; i < webhooks.size(); i++) {
            CsvSpec.Webhook webhook = webhooks.get(i);
            Spot field = bundle.source().at("/spec/webhookdefinitions/" + i);
            WebhookValidator.of(bundle.csv(), i)
                    .ifPresent(defect -> notes.quote(Rule.WEBHOOK_INVALID, field.location(), defect));
            port(bundle, webhook, field.get("targetPort"), notes);
            if (Stream.of("v1", "v1beta1").noneMatch(webhook.admissionReviewVersions()::contains)) {
                reject(
                        webhook,
                        field.get("admissionReviewVersions"),
                        "supports no review version that Kubernetes recognizes",
                        "list v1 in admissionReviewVersions",
                        notes);
            }
            if (!WebhookType.ConversionWebhook.includes(webhook)) {
                admission(webhook, field, notes);
            }
        }
        apiServices(bundle, notes);
    }

    private static void admission(CsvSpec.Webhook webhook, Spot field, Notes notes) {
        if (!Names.SUBDOMAIN.allows(webhook.generateName())
                || webhook.generateName().split("\\.", -1).length < 3) {
            reject(
                    webhook,
                    field.get("generateName"),
                    "needs a domain name of three or more parts",
                    "name it as in vwidget.example.com",
                    notes);
        }
        if (!List.of("None", "NoneOnDryRun").contains(webhook.sideEffects())) {
            reject(
                    webhook,
                    field.get("sideEffects"),
                    "has the sideEffects \"" + webhook.sideEffects() + "\"",
                    "use None or NoneOnDryRun",
                    notes);
        }
        if (!List.of("", "Fail", "Ignore").contains(webhook.failurePolicy())) {
            reject(
                    webhook,
                    field.get("failurePolicy"),
                    "has the failurePolicy \"" + webhook.failurePolicy() + "\"",
                    "use Fail or Ignore",
                    notes);
        }
        Integer timeout = webhook.timeoutSeconds();
        if (timeout != null && (timeout < 1 || timeout > MAX_TIMEOUT_SECONDS)) {
            reject(
                    webhook,
                    field.get("timeoutSeconds"),
                    "has a timeout of " + timeout + " seconds",
                    "choose one from 1 to " + MAX_TIMEOUT_SECONDS,
                    notes);
        }
    }

    private static void port(Subject bundle, CsvSpec.Webhook webhook, Spot port, Notes notes) {
        bundle.spec().deployments().stream()
                .filter(deployment -> deployment.name().equals(webhook.deploymentName())
                        && !DeploymentRenderer.portNumber(deployment, port.text())
                                .matches("\\d*"))
                .forEach(deployment -> reject(
                        webhook,
                        port,
                        "has the targetPort " + port.text() + ", which no container of " + deployment.name() + " has",
                        "use the name of a container port, or a port number",
                        notes));
    }

    private static void apiServices(Subject bundle, Notes notes) {
        List<String> deployments = bundle.spec().deployments().stream()
                .map(CsvSpec.Deployment::name)
                .toList();
        for (Spot api : bundle.source().at("/spec/apiservicedefinitions/owned").items()) {
            Spot name = api.get("deploymentName");
            if (!deployments.contains(name.text())) {
                notes.add(
                        Rule.WEBHOOK_INVALID,
                        name,
                        "the APIService for " + api.text("/kind") + " has the deploymentName \"" + name.text() + "\"",
                        "use one of the CSV's Deployments, " + deployments);
            }
        }
    }

    private static void reject(CsvSpec.Webhook webhook, Spot field, String problem, String fix, Notes notes) {
        notes.add(Rule.WEBHOOK_INVALID, field, "webhook " + webhook.generateName() + " " + problem, fix);
    }
}
