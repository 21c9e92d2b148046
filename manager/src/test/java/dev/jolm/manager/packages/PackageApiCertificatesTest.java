package dev.jolm.manager.packages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.manager.certificate.CaBundles;
import dev.jolm.manager.certificate.ServingCertificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PackageApiCertificatesTest {
    private static final List<String> HOSTS = List.of("jolm-packages.olm.svc");
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final PackageApiCertificates first = PackageApiCertificates.renewed(Optional.empty(), HOSTS, START);

    @Test
    void overARenewalWhatIsServedIsValidAndHasLongBeenTrusted() {
        PackageApiCertificates ring = first;
        List<String> served = new ArrayList<>();
        for (Instant now = START;
                now.isBefore(START.plus(Duration.ofDays(800)));
                now = ring.nextChange(now).orElseThrow()) {
            String trustedBefore = ring.caBundle();
            ring = PackageApiCertificates.renewed(PackageApiCertificates.read(ring.data(), HOSTS), HOSTS, now);
            ServingCertificate serving = ring.serving(ring.caBundle(), now);

            assertThat(serving.validUntil()).isAfter(now.plus(Duration.ofDays(14)));
            assertThat(List.of(trustedBefore, ring.caBundle()))
                    .allMatch(bundle -> CaBundles.withCa(bundle, serving.ca()).equals(bundle));
            served.add((serving.equals(first.current()) ? "first" : "second")
                    + (ring.previous().isPresent() ? " of two" : ""));
        }
        assertThat(served).containsExactly("first", "first of two", "second of two", "second");
    }

    @Test
    void theOldOneIsServedForAsLongAsTheNewIsNotTrusted() {
        Instant late = first.current().validUntil().minus(Duration.ofDays(1));
        PackageApiCertificates ring = PackageApiCertificates.renewed(Optional.of(first), HOSTS, late);

        assertThat(ring.serving(first.caBundle(), late)).isEqualTo(first.current());
        assertThat(ring.serving(ring.caBundle(), late)).isEqualTo(ring.current());
    }

    @Test
    void anExpiredOneIsDropped() {
        assertThat(PackageApiCertificates.renewed(
                                Optional.of(first), HOSTS, first.current().validUntil())
                        .previous())
                .isEmpty();
    }

    @Test
    void aSecretThatCannotServeCountsAsNone() {
        assertThat(PackageApiCertificates.read(Map.of("tls.crt", "bm8="), HOSTS))
                .isEmpty();
        assertThat(PackageApiCertificates.read(first.data(), List.of("jolm-packages.other.svc")))
                .isEmpty();
    }
}
