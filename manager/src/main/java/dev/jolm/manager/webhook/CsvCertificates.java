package dev.jolm.manager.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.certificate.Authority;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.install.Applier;
import dev.jolm.manager.install.CsvContext;
import dev.jolm.manager.install.PendingWrites;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.render.RenderConfig;
import dev.jolm.planner.render.WebhookServer;
import dev.jolm.planner.render.WebhookServerObjects;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The serving certificates of one CSV, for one reconciliation. Those that it issues share a CA. */
public final class CsvCertificates {
    private final CsvContext context;
    private final Map<Key, ServingCertificate> usable = new HashMap<>();
    private @Nullable Authority authority;
    private @Nullable ServingCertificate issued;

    public CsvCertificates(CsvContext context) {
        this.context = context;
    }

    /** The certificate that a server has. If it needs a new one, there is none and that is among the changes. */
    public Optional<RenderConfig.TlsData> of(WebhookServerObjects objects, PendingWrites writes) {
        WebhookServer server = objects.server();
        if (!usable.containsKey(server.secret())) {
            Finding ifBroken = server.apis().isEmpty() ? Finding.CERTIFICATE_DUE : Finding.API_SERVICE_BROKEN;
            context.cluster()
                    .builtIn
                    .secrets
                    .get(server.secret())
                    .map(secret -> inspect(server, secret, ifBroken))
                    .orElseGet(() -> Optional.of(new Health(ifBroken, "Secret " + server.secret() + " is missing")))
                    .ifPresent(problem -> writes.add(
                            "issue the certificate in Secret " + server.secret(), problem, () -> renew(objects)));
        }
        return Optional.ofNullable(usable.get(server.secret())).map(CsvCertificates::tlsData);
    }

    public Optional<ServingCertificate> issued() {
        return Optional.ofNullable(issued);
    }

    public Stream<Instant> renewals() {
        return usable.values().stream().map(ServingCertificate::renewAt);
    }

    private Optional<Health> inspect(WebhookServer server, Resource secret, Finding ifBroken) {
        try {
            var certificate =
                    ServingCertificate.read(Json.textMap(secret.json().path("data")), List.of(server.calledAs()));
            if (certificate.isDue(context.cluster().clock.instant())) {
                return Optional.of(new Health(
                        Finding.CERTIFICATE_DUE,
                        "the certificate in " + secret.describe() + " is valid from " + certificate.validFrom() + " to "
                                + certificate.validUntil() + ", and is due for renewal"));
            }
            usable.put(server.secret(), certificate);
            return Optional.empty();
        } catch (InputException e) {
            return Optional.of(new Health(ifBroken, secret.describe() + ": " + e.getMessage()));
        }
    }

    private static RenderConfig.TlsData tlsData(ServingCertificate certificate) {
        return new RenderConfig.TlsData(certificate.data(), certificate.ca(), certificate.caHash());
    }

    /** Callers learn of the CA first, since running pods may pick up the Secret at any moment. */
    private void renew(WebhookServerObjects objects) {
        WebhookServer server = objects.server();
        authority = authority == null ? new Authority(context.cluster().clock.instant()) : authority;
        ServingCertificate fresh = authority.issue(server.hosts());
        ObjectNode secret = objects.withCertificate(tlsData(fresh)).secret();
        var trust = new CaBundleUpdater(context, server.service());
        List<KubeObject> callers = trust.distrusting(fresh.ca());
        if (!callers.isEmpty()) {
            // Or each try at a write that is rejected would leave one more CA in their bundles.
            new Applier(context.writer()).dryRun(secret);
            callers.forEach(caller -> trust.extend(caller, fresh.ca()));
        }
        PendingWrites.apply(context, secret);
        usable.put(server.secret(), fresh);
        issued = fresh;
    }
}
