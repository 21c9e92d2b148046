package dev.jolm.manager.v0.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.engine.upstream.UpstreamCertificateCheck;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.certificate.ServingCertificateIssuer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class UpstreamCertificateCheckTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final List<String> HOSTS = List.of("a.b", "a.b.svc", "a.b.svc.cluster.local");

    private final ServingCertificate issued = new ServingCertificateIssuer(NOW).issue(HOSTS);

    @Test
    void upstreamKeepsJolmsCertificateUntilItsLastDay() {
        assertThat(isReused(issued, issued, NOW)).isTrue();
        assertThat(isReused(issued, issued, issued.validUntil().minus(Duration.ofHours(25))))
                .isTrue();
        assertThat(isReused(issued, issued, issued.validUntil().minus(Duration.ofHours(23))))
                .isFalse();
    }

    @Test
    void upstreamReplacesOneThatLacksANameOrItsCa() {
        ServingCertificate old = new ServingCertificateIssuer(NOW).issue(HOSTS.subList(0, 2));

        assertThat(isReused(old, old, NOW)).isFalse();
        assertThat(isReused(issued, old, NOW)).isFalse();
        assertThat(UpstreamCertificateCheck.isReused("", "", HOSTS, NOW)).isFalse();
    }

    private static boolean isReused(ServingCertificate leaf, ServingCertificate ca, Instant now) {
        return UpstreamCertificateCheck.isReused(
                leaf.data().get("tls.crt"), ca.data().get("olmCAKey"), HOSTS, now);
    }
}
