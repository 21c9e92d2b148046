package dev.jolm.client.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.render.UpstreamDeploymentRenderer;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.engine.render.WebhookType;
import dev.jolm.engine.upstream.GoJsonEncoder;
import dev.jolm.engine.upstream.SavedCsvAnnotations;
import dev.jolm.engine.upstream.UpstreamCertificateCheck;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes one operator pass upstream OLM's health check as it runs. Upstream compares hash labels, and never the live
 * specs, so writing its hashes is enough.
 */
final class OperatorHandBackPlanner {
    static final String LABEL_WITH_HASH = "label it with upstream's hash";

    private static final String SPEC_HASH = "olm.deployment-spec-hash";
    private static final String WEBHOOK_HASH = "olm.webhook-description-hash";
    private static final String WEBHOOK_NAME = "olm.webhook-description-generate-name";

    private final KubeClient kube;
    private final UpstreamManifests upstream;
    private final ClusterServiceVersion csv;
    private final JsonNode config;
    private final UpstreamChangePlan plan;

    /** @param config of the Subscription whose {@code installedCSV} it is, or a missing node */
    OperatorHandBackPlanner(
            KubeClient kube,
            UpstreamManifests upstream,
            ClusterServiceVersion csv,
            JsonNode config,
            UpstreamChangePlan plan) {
        this.kube = kube;
        this.upstream = upstream;
        this.csv = csv;
        this.config = config;
        this.plan = plan;
    }

    void plan() {
        saveAnnotations();
        completeMinKubeVersion();
        if (!csv.isIn(CsvPhase.Succeeded)) {
            risk("it is not Succeeded, so upstream would install it again; "
                    + (csv.hasReason(CsvReason.ScaledToZero) ? "scale it up first" : "wait for it, or see 'jolm why'"));
            return;
        }
        if (!Labels.value(csv.name()).equals(csv.name())) {
            risk("upstream cannot run a CSV whose name has over 63 characters; uninstall it");
            return;
        }
        Map<String, String> caHashes = new HashMap<>();
        for (WebhookDeployment server : WebhookDeployment.of(csv)) {
            String name = server.deployment().name();
            if (!server.service().name().equals(name + "-service")) {
                risk("upstream cannot name a Service after Deployment " + name + "; uninstall the operator");
                return;
            }
            caHashes.put(name, checkCertificate(server, callerCaBundles(server)));
        }
        csv.spec().deployments().forEach(entry -> deployment(entry, Optional.ofNullable(caHashes.get(entry.name()))));
    }

    /** Saves them before it removes them, so that an interruption loses none. */
    private void saveAnnotations() {
        SavedCsvAnnotations saved = SavedCsvAnnotations.of(csv);
        if (!saved.annotations().isEmpty()) {
            String namespace = upstream.namespace();
            plan.add("patch", csv, "move its jolm.dev/ annotations to a ConfigMap in " + namespace, client -> {
                SavedCsvAnnotations all = client.get(
                                BuiltInTypes.CONFIG_MAP, new KubeObject(saved.configMap(namespace)).key())
                        .map(SavedCsvAnnotations::read)
                        .map(saved::including)
                        .orElse(saved);
                client.apply(BuiltInTypes.CONFIG_MAP, all.configMap(namespace));
                client.patch(ClusterServiceVersion.TYPE, csv.key(), saved.removalPatch());
            });
        }
    }

    /** Upstream fails a CSV whose minimum lacks one of the three numbers. */
    private void completeMinKubeVersion() {
        String given = csv.text("/spec/minKubeVersion");
        if (Version.strict(given.replaceFirst("^v", "")).isEmpty()) {
            Version.tolerant(given)
                    .map(Version::toString)
                    .ifPresent(full -> plan.patch(
                            ClusterServiceVersion.TYPE,
                            csv,
                            "spell minKubeVersion as " + full,
                            Json.object().set("spec", Json.object().put("minKubeVersion", full))));
        }
    }

    /** Labels the admission webhooks, and returns the {@code caBundle} of everything that calls this server. */
    private List<String> callerCaBundles(WebhookDeployment server) {
        List<String> bundles = new ArrayList<>();
        for (CsvSpec.Webhook webhook : server.webhooks()) {
            if (WebhookType.ConversionWebhook.includes(webhook)) {
                webhook.conversionCRDs()
                        .forEach(crd -> bundles.add(
                                read(BuiltInTypes.CRD, crd, "/spec/conversion/webhook/clientConfig/caBundle")));
            } else {
                bundles.add(labelWebhook(webhook)
                        .map(found -> found.text("/webhooks/0/clientConfig/caBundle"))
                        .orElse(""));
            }
        }
        server.apis()
                .forEach(api -> bundles.add(
                        read(BuiltInTypes.API_SERVICE, api.version() + "." + api.group(), "/spec/caBundle")));
        return bundles;
    }

    private Optional<KubeObject> labelWebhook(CsvSpec.Webhook webhook) {
        ApiType type = WebhookType.MutatingAdmissionWebhook.includes(webhook)
                ? BuiltInTypes.MUTATING_WEBHOOKS
                : BuiltInTypes.VALIDATING_WEBHOOKS;
        String selector = "%s=%s,%s=%s,%s=%s"
                .formatted(
                        Labels.OWNER,
                        csv.name(),
                        Labels.OWNER_NAMESPACE,
                        csv.namespace(),
                        WEBHOOK_NAME,
                        Labels.value(webhook.generateName()));
        if (!Labels.value(webhook.generateName()).equals(webhook.generateName())) {
            risk("upstream cannot run a webhook whose generateName has over 63 characters; uninstall the operator");
        }
        JsonNode definition = csv.json()
                .at("/spec/webhookdefinitions")
                .path(csv.spec().webhookdefinitions().indexOf(webhook));
        List<KubeObject> found = kube.list(type, ListOptions.ALL.labelled(selector));
        found.forEach(live -> label(type, live, WEBHOOK_HASH, GoJsonEncoder.webhookHash(definition)));
        return found.stream().findFirst();
    }

    /** Returns the {@code olmcahash}. */
    private String checkCertificate(WebhookDeployment server, List<String> callerCaBundles) {
        Optional<KubeObject> secret = kube.get(BuiltInTypes.SECRET, server.secret());
        String ca = secret.map(found -> found.text("/data/olmCAKey")).orElse("");
        String certificate = secret.map(found -> found.text("/data/tls.crt")).orElse("");
        if (!UpstreamCertificateCheck.isReused(certificate, ca, server.hosts(), Instant.now())) {
            risk("upstream would replace the certificate in Secret " + server.secret()
                    + "; delete that Secret at a convenient time, and jolm renews it with one restart");
        } else if (!callerCaBundles.stream().allMatch(ca::equals)) {
            risk("not all of its webhooks and APIServices trust exactly the CA in Secret " + server.secret()
                    + "; wait for jolm to finish registering them");
        }
        return Hashes.sha256(Base64.getDecoder().decode(ca));
    }

    private void deployment(CsvSpec.Deployment entry, Optional<String> caHash) {
        KubeObject live = kube.get(BuiltInTypes.DEPLOYMENT, new ObjectKey(csv.namespace(), entry.name()))
                .filter(found -> DeploymentRolloutChecker.of(found).equals(CsvComponentHealth.GOOD))
                .orElse(null);
        if (live == null) {
            risk("Deployment " + entry.name() + " is not ready; wait for it, or see 'jolm why'");
            return;
        }
        Map<String, String> onPods = Json.textMap(live.json().at("/spec/template/metadata/annotations"));
        csv.annotations().forEach((key, value) -> {
            if (!key.startsWith(Labels.JOLM_PREFIX) && !value.equals(onPods.get(key))) {
                risk("the pods of Deployment " + entry.name() + " lack its annotation " + key
                        + "; wait for jolm to roll it out");
            }
        });
        if (!upstream.hasKnownHashes()) {
            if (live.annotation(Labels.JOLM_PREFIX + "applied").isEmpty()) {
                // It still has the hash that upstream wrote.
                return;
            }
            risk("upstream " + upstream.release() + " may hash Deployment " + entry.name()
                    + " differently from 0.46, and then installs it again; pass the files of 0.46");
        }
        ObjectNode spec = UpstreamDeploymentRenderer.spec(csv, entry, config, caHash);
        if (label(BuiltInTypes.DEPLOYMENT, live, SPEC_HASH, GoJsonEncoder.deploymentHash(spec))) {
            noteLaterRestart(live, spec.path("template"));
        }
    }

    /** The API server adds its defaults in a dry run, which makes the two templates comparable. */
    private void noteLaterRestart(KubeObject live, JsonNode template) {
        JsonNode running = live.json().at("/spec/template");
        ObjectNode patch = Json.object();
        patch.putObject("spec").set("template", Json.mergePatch(running, template));
        String later = live.describe() + " keeps running, but when upstream next installs it, ";
        try {
            JsonNode rewritten = kube.dryRun()
                    .patch(BuiltInTypes.DEPLOYMENT, live.key(), patch)
                    .json()
                    .at("/spec/template");
            List<String> fields = Json.mergePatch(running, rewritten)
                    .propertyStream()
                    .flatMap(
                            part -> part.getValue().propertyStream().map(field -> part.getKey() + "." + field.getKey()))
                    .toList();
            if (!rewritten.equals(running)) {
                plan.notes().add(later + "its pods restart with other " + String.join(", ", fields));
            }
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            plan.notes().add(later + "the API server rejects it: " + e.getMessage());
        }
    }

    private boolean label(ApiType type, Resource live, String key, String hash) {
        if (live.label(key).equals(Optional.of(hash))) {
            return false;
        }
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(key, hash);
        plan.patch(type, live, LABEL_WITH_HASH, patch);
        return true;
    }

    private String read(ApiType type, String name, String pointer) {
        return kube.get(type, ObjectKey.cluster(name))
                .map(found -> found.text(pointer))
                .orElse("");
    }

    private void risk(String why) {
        plan.risks().add(csv.describe() + ": " + why);
    }
}
