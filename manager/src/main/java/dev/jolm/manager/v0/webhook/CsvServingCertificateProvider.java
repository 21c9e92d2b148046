package dev.jolm.manager.v0.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.certificate.ServingCertificateIssuer;
import dev.jolm.manager.v0.install.CsvObjectWriteCollector;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import dev.jolm.manager.v0.install.ObjectApplier;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The serving certificates of one CSV during one reconcile. Certificates issued in the same reconcile share a CA. */
public final class CsvServingCertificateProvider {
    private final CsvReconcileContext context;
    private final Map<ObjectKey, ServingCertificate> usable = new HashMap<>();
    private @Nullable ServingCertificateIssuer certificateIssuer;
    private @Nullable ServingCertificate issued;

    public CsvServingCertificateProvider(CsvReconcileContext context) {
        this.context = context;
    }

    /** The server's current certificate. If it needs a new one, adds a pending write and returns empty. */
    public Optional<RenderConfig.TlsData> of(WebhookDeploymentObjectRenderer objects, CsvObjectWriteCollector writes) {
        WebhookDeployment server = objects.server();
        if (!usable.containsKey(server.secret())) {
            Finding ifBroken = server.apis().isEmpty() ? Finding.CERTIFICATE_DUE : Finding.API_SERVICE_BROKEN;
            context.builtIn()
                    .secrets
                    .get(server.secret())
                    .map(secret -> inspect(server, secret, ifBroken))
                    .orElseGet(() ->
                            Optional.of(new CsvComponentHealth(ifBroken, "Secret " + server.secret() + " is missing")))
                    .ifPresent(problem -> writes.add(new CsvObjectWriteCollector.Write(
                            "issue the certificate in Secret " + server.secret(),
                            problem,
                            true,
                            () -> renew(objects))));
        }
        return Optional.ofNullable(usable.get(server.secret())).map(CsvServingCertificateProvider::tlsData);
    }

    public Optional<ServingCertificate> issued() {
        return Optional.ofNullable(issued);
    }

    public Stream<Instant> renewals() {
        return usable.values().stream().map(ServingCertificate::renewAt);
    }

    private Optional<CsvComponentHealth> inspect(WebhookDeployment server, Resource secret, Finding ifBroken) {
        try {
            var certificate =
                    ServingCertificate.read(Json.textMap(secret.json().path("data")), List.of(server.serverName()));
            if (certificate.isDue(context.clock().instant())) {
                return Optional.of(new CsvComponentHealth(
                        Finding.CERTIFICATE_DUE,
                        "the certificate in " + secret.describe() + " is valid from " + certificate.validFrom() + " to "
                                + certificate.validUntil() + ", and is due for renewal"));
            }
            usable.put(server.secret(), certificate);
            return Optional.empty();
        } catch (InputException e) {
            return Optional.of(new CsvComponentHealth(ifBroken, secret.describe() + ": " + e.getMessage()));
        }
    }

    private static RenderConfig.TlsData tlsData(ServingCertificate certificate) {
        return new RenderConfig.TlsData(certificate.data(), certificate.ca(), certificate.caHash());
    }

    /** Updates the CA bundles before the Secret, because running pods can load the new certificate at any moment. */
    private void renew(WebhookDeploymentObjectRenderer objects) {
        WebhookDeployment server = objects.server();
        certificateIssuer = certificateIssuer == null
                ? new ServingCertificateIssuer(context.clock().instant())
                : certificateIssuer;
        ServingCertificate fresh = certificateIssuer.issue(server.hosts());
        ObjectNode secret = objects.withCertificate(tlsData(fresh)).secret();
        var trust = new CaBundleUpdater(context, server.service());
        List<KubeObject> callers = trust.missingCa(fresh.ca());
        if (!callers.isEmpty()) {
            // Dry-run first. Otherwise each retry of a rejected write would add another CA to the bundles.
            new ObjectApplier(context.writer()).dryRun(secret);
            callers.forEach(caller -> trust.extend(caller, fresh.ca()));
        }
        CsvObjectWriteCollector.apply(context, secret);
        usable.put(server.secret(), fresh);
        issued = fresh;
    }
}
