package dev.jolm.engine.check.rules;

import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.render.DeploymentRenderer;
import dev.jolm.engine.render.WebhookType;
import dev.jolm.engine.render.WebhookValidator;
import java.util.List;
import java.util.stream.Stream;

/** The webhooks and APIServices that a CSV serves. */
final class WebhookRules {
    private static final int MAX_TIMEOUT_SECONDS = 30;

    private WebhookRules() {}

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        List<CsvSpec.Webhook> webhooks = bundle.spec().webhookdefinitions();
        for (int i = 0; i < webhooks.size(); i++) {
            CsvSpec.Webhook webhook = webhooks.get(i);
            ManifestField field = bundle.source().at("/spec/webhookdefinitions/" + i);
            WebhookValidator.of(bundle.csv(), i)
                    .ifPresent(defect -> bundleFindings.add(CheckRule.WEBHOOK_INVALID, field.location(), defect));
            port(bundle, webhook, field.get("targetPort"), bundleFindings);
            if (Stream.of("v1", "v1beta1").noneMatch(webhook.admissionReviewVersions()::contains)) {
                reject(
                        webhook,
                        field.get("admissionReviewVersions"),
                        "supports no review version that Kubernetes recognizes",
                        "list v1 in admissionReviewVersions",
                        bundleFindings);
            }
            if (!WebhookType.ConversionWebhook.includes(webhook)) {
                admission(webhook, field, bundleFindings);
            }
        }
        apiServices(bundle, bundleFindings);
    }

    private static void admission(CsvSpec.Webhook webhook, ManifestField field, BundleFindingReporter bundleFindings) {
        if (!KubernetesNameFormat.SUBDOMAIN.allows(webhook.generateName())
                || webhook.generateName().split("\\.", -1).length < 3) {
            reject(
                    webhook,
                    field.get("generateName"),
                    "needs a domain name of three or more parts",
                    "name it as in vwidget.example.com",
                    bundleFindings);
        }
        if (!List.of("None", "NoneOnDryRun").contains(webhook.sideEffects())) {
            reject(
                    webhook,
                    field.get("sideEffects"),
                    "has the sideEffects \"" + webhook.sideEffects() + "\"",
                    "use None or NoneOnDryRun",
                    bundleFindings);
        }
        if (!List.of("", "Fail", "Ignore").contains(webhook.failurePolicy())) {
            reject(
                    webhook,
                    field.get("failurePolicy"),
                    "has the failurePolicy \"" + webhook.failurePolicy() + "\"",
                    "use Fail or Ignore",
                    bundleFindings);
        }
        Integer timeout = webhook.timeoutSeconds();
        if (timeout != null && (timeout < 1 || timeout > MAX_TIMEOUT_SECONDS)) {
            reject(
                    webhook,
                    field.get("timeoutSeconds"),
                    "has a timeout of " + timeout + " seconds",
                    "choose one from 1 to " + MAX_TIMEOUT_SECONDS,
                    bundleFindings);
        }
    }

    private static void port(
            BundleUnderCheck bundle,
            CsvSpec.Webhook webhook,
            ManifestField port,
            BundleFindingReporter bundleFindings) {
        bundle.spec().deployments().stream()
                .filter(deployment -> deployment.name().equals(webhook.deploymentName())
                        && !DeploymentRenderer.portNumber(deployment, port.text())
                                .matches("\\d*"))
                .forEach(deployment -> reject(
                        webhook,
                        port,
                        "has the targetPort " + port.text() + ", which no container of " + deployment.name() + " has",
                        "use the name of a container port, or a port number",
                        bundleFindings));
    }

    private static void apiServices(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        List<String> deployments = bundle.spec().deployments().stream()
                .map(CsvSpec.Deployment::name)
                .toList();
        for (ManifestField api :
                bundle.source().at("/spec/apiservicedefinitions/owned").items()) {
            ManifestField name = api.get("deploymentName");
            if (!deployments.contains(name.text())) {
                bundleFindings.add(
                        CheckRule.WEBHOOK_INVALID,
                        name,
                        "the APIService for " + api.text("/kind") + " has the deploymentName \"" + name.text() + "\"",
                        "use one of the CSV's Deployments, " + deployments);
            }
        }
    }

    private static void reject(
            CsvSpec.Webhook webhook,
            ManifestField field,
            String problem,
            String fix,
            BundleFindingReporter bundleFindings) {
        bundleFindings.add(CheckRule.WEBHOOK_INVALID, field, "webhook " + webhook.generateName() + " " + problem, fix);
    }
}
