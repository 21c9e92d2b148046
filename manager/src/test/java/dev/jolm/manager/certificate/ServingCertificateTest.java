package dev.jolm.manager.certificate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.net.tls.Pem;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServingCertificateTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final List<String> HOSTS = List.of("a-service.b", "a-service.b.svc");
    private static final ServingCertificate ISSUED = new ServingCertificateIssuer(NOW).issue(HOSTS);

    @Test
    void readsBackWhatWasIssued() {
        assertThat(ServingCertificate.read(ISSUED.data(), HOSTS)).isEqualTo(ISSUED);
        assertThat(CaBundles.decode(ISSUED.data().get("tls.key"))).startsWith("-----BEGIN EC PRIVATE KEY-----\n");
    }

    @Test
    void isDueThirtyDaysBeforeItsEndAndAllowsForClockSkew() {
        assertThat(Stream.of(NOW.minusSeconds(1800), NOW.plus(Duration.ofDays(699))))
                .noneMatch(ISSUED::isDue);
        assertThat(Stream.of(NOW.minus(Duration.ofHours(2)), NOW.plus(Duration.ofDays(700))))
                .allMatch(ISSUED::isDue);
    }

    @ParameterizedTest
    @CsvSource({
        "tls.key, tls.key does not match tls.crt",
        "tls.crt, tls.crt was not issued by the CA in olmCAKey",
        "olmCAKey, tls.crt was not issued by the CA in olmCAKey"
    })
    void namesThePartThatIsWrong(String key, String problem) {
        Map<String, String> data = new HashMap<>(ISSUED.data());

        data.put(key, new ServingCertificateIssuer(NOW).issue(HOSTS).data().get(key));
        assertThatThrownBy(() -> ServingCertificate.read(data, HOSTS)).hasMessage(problem);

        for (String broken : List.of(
                "",
                "text",
                Pem.block("CERTIFICATE", new byte[] {1, 2}),
                Pem.block("EC PRIVATE KEY", new byte[] {48, 0}),
                Pem.block("PRIVATE KEY", new byte[0]))) {
            data.put(key, CaBundles.encode(broken));
            assertThatThrownBy(() -> ServingCertificate.read(data, HOSTS))
                    .isInstanceOf(InputException.class)
                    .hasMessage(key + " is missing or unreadable");
        }
    }

    @Test
    void mustBeForEveryHost() {
        assertThatThrownBy(() -> ServingCertificate.read(ISSUED.data(), List.of("other")))
                .hasMessageContaining("is not valid for all of");
    }

    @Test
    void aBundleGainsACaOnceAndLosesWhatIsNoCertificate() {
        String other = new ServingCertificateIssuer(NOW).issue(HOSTS).ca();

        String both = CaBundles.withCa(CaBundles.encode("junk\n" + ISSUED.ca()), other);

        assertThat(CaBundles.decode(both)).isEqualTo(ISSUED.ca() + other);
        assertThat(CaBundles.withCa(both, other)).isEqualTo(both);
    }
}
