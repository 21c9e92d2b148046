package dev.jolm.manager.faults;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.v0.webhook.OperatorWebhookServer;
import dev.jolm.manager.v0.webhook.WebhookFixtures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The webhooks of a scenario's operator: their definitions, their server, and what a user sees of them. */
final class ScenarioWebhooks {
    private static final String DB_RULE = "apiGroups: [$NS.example.com], resources: [dbs]";
    private static final String SCHEMA =
            "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}";

    private final KubeClient kube;
    private final Tenant tenant;
    private final boolean converts;
    private final OperatorWebhookServer server;
    private Map<String, String> secret = Map.of();

    /** @param converts whether there is a conversion webhook, which only a global operator can have */
    ScenarioWebhooks(FaultInjectingCluster cluster, Tenant tenant, boolean converts) throws IOException {
        this.kube = cluster.kube();
        this.tenant = tenant;
        this.converts = converts;
        this.server = new OperatorWebhookServer(tenant, "$NS-app");
        cluster.closeAfterwards(server::close);
    }

    /** Makes the release own App, and reject every Db with a webhook of each of these types. */
    TestBundle addTo(TestBundle release, String... admissionTypes) {
        List<String> definitions = new ArrayList<>();
        for (String type : admissionTypes) {
            definitions.add(WebhookFixtures.admission(
                    type, type.equals("Mutating") ? "fill" : "check", server.port(), DB_RULE));
        }
        if (converts) {
            definitions.add(WebhookFixtures.conversion(server.port(), release.crdName("App")));
            release.modes(InstallMode.AllNamespaces)
                    .owns(
                            "App",
                            "[{name: v1, served: true, storage: true, %s}, {name: v1beta1, served: true, storage: false, %s}]"
                                    .formatted(SCHEMA, SCHEMA));
        } else {
            release.owns("App");
        }
        return release.set("/spec/webhookdefinitions", definitions.toString());
    }

    /** Serves the certificate that is in the Secret now, as a pod that mounts it would. */
    void reloadCertificate() throws IOException {
        Map<String, String> current = tenant.find(BuiltInTypes.SECRET, "$NS-app-service-cert")
                .map(found -> Json.textMap(found.json().path("data")))
                .orElse(secret);
        if (!current.equals(secret)) {
            server.start(current);
            secret = current;
        }
    }

    /** What happens to a request that each webhook intercepts. The API server verifies the certificate each time. */
    Stream<String> probe() {
        ApiType dbs = ApiType.namespaced(tenant.namespace() + ".example.com/v1", "Db", "dbs");
        ApiType betaApps = ApiType.namespaced(tenant.namespace() + ".example.com/v1beta1", "App", "apps");
        String converted;
        try {
            converted = tenant.find(betaApps, "mine")
                    .map(app -> app.json().path("spec").toString())
                    .orElse("not served");
        } catch (ApiException e) {
            converted = e.getMessage();
        }
        return Stream.of(
                "a new Db: " + WebhookFixtures.verdict(kube, dbs, tenant.namespace()), "in v1beta1: " + converted);
    }

    /** Replaces what differs between runs. A CA other than the Secret's stays, and so shows as a difference. */
    String normalize(String line) {
        String withoutPort = line.replaceAll("\\b" + server.port() + "\\b", "PORT")
                .replaceAll("((check|fill)\\.example\\.com)-\\w+", "$1-#");
        if (secret.isEmpty()) {
            return withoutPort;
        }
        return withoutPort
                .replace(secret.get("olmCAKey"), "<the Secret's CA>")
                .replace(ServingCertificate.read(secret, List.of()).caHash(), "<hash of the Secret's CA>");
    }
}
