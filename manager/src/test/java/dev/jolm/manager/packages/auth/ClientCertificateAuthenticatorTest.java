package dev.jolm.manager.packages.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.manager.packages.ClientCa;
import dev.jolm.net.tls.CertificateKeyPair;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;

class ClientCertificateAuthenticatorTest {
    private final ClientCa proxies = new ClientCa();
    private final ClientCa clients = new ClientCa();
    private final Map<String, String> data = new HashMap<>(Map.of(
            "client-ca-file", clients.pem(),
            "requestheader-client-ca-file", proxies.pem(),
            "requestheader-allowed-names", "[\"front-proxy\"]",
            "requestheader-username-headers", "[\"X-Remote-User\"]",
            "requestheader-uid-headers", "[\"X-Remote-Uid\"]",
            "requestheader-group-headers", "[\"X-Remote-Group\"]",
            "requestheader-extra-headers-prefix", "[\"X-Remote-Extra-\"]"));
    private final HttpFields.Mutable headers = HttpFields.build();

    ClientCertificateAuthenticatorTest() {
        headers.add("X-Remote-User", new String("zoë".getBytes(UTF_8), ISO_8859_1));
        headers.add("X-Remote-Uid", "7");
        headers.add("X-Remote-Group", "a,b");
        headers.add("X-Remote-Group", "c");
        headers.add("X-Remote-Extra-Example.com%2Fscopes", "read");
    }

    @Test
    void theFrontProxyNamesTheUser() throws Exception {
        assertThat(identify(proxies.issue("CN=front-proxy")))
                .contains(new UserInfo(
                        "zoë",
                        "7",
                        List.of("a,b", "c", "system:authenticated"),
                        Map.of("example.com/scopes", List.of("read"))));
    }

    @Test
    void anotherNameOfTheSameCaIsBelievedOnlyIfNoNamesAreListed() throws Exception {
        assertThat(identify(proxies.issue("CN=other"))).isEmpty();
        data.put("requestheader-allowed-names", "[]");
        assertThat(identify(proxies.issue("CN=other"))).isPresent();
    }

    @Test
    void aClientStaysItselfWhateverItsNameAndHeaders() throws Exception {
        assertThat(identify(clients.issue("O=dev,CN=front-proxy")))
                .contains(new UserInfo("front-proxy", "", List.of("dev", "system:authenticated"), Map.of()));
    }

    @Test
    void anExpiredCertificateOrAServersIsNobody() throws Exception {
        assertThat(identify(proxies.issue("CN=front-proxy", Duration.ofHours(-1), CertificateKeyPair.Usage.CLIENT)))
                .isEmpty();
        assertThat(identify(clients.issue("CN=carol", Duration.ofHours(1), CertificateKeyPair.Usage.SERVER)))
                .isEmpty();
    }

    @Test
    void anAnonymousCallerOfTheApiServerStaysUnauthenticated() throws Exception {
        headers.put("X-Remote-User", "system:anonymous");
        assertThat(identify(proxies.issue("CN=front-proxy")).orElseThrow().groups())
                .doesNotContain("system:authenticated");
    }

    @Test
    void malformedSettingsNeverWidenTrust() throws Exception {
        data.put("requestheader-client-ca-file", "garbage");
        assertThat(identify(proxies.issue("CN=front-proxy"))).isEmpty();
        data.put("requestheader-allowed-names", "\"front-proxy\"");
        assertThatThrownBy(() -> new ClientCertificateAuthenticator(data)).hasMessageContaining("must be a JSON list");
    }

    private Optional<UserInfo> identify(CertificateKeyPair identity) {
        return new ClientCertificateAuthenticator(data).identify(identity.chain(), headers);
    }
}
