package dev.jolm.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyConfigTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                    | a.example    | true
            ''                    | localhost    | false
            *                     | a.example    | false
            b.example, A.example  | a.example    | false
            a.example             | x.a.example  | false
            a.example             | xa.example   | true
            .a.example            | a.example    | true
            *.a.example           | x.a.example  | false
            a.example:443         | a.example    | false
            a.example:5000        | a.example    | true
            10.0.0.0/8            | 10.1.2.3     | false
            10.0.0.0/16           | 10.1.2.3     | true
            fd00::/8              | [fd00::1]    | false
            fd00:0::1             | [fd00::1]    | false
            10.0.0.0/x, a:b       | 10.1.2.3     | true
            """)
    void exemptsWhatNoProxyNames(String exempt, String host, boolean proxied) {
        Map<String, String> environment = Map.of("HTTPS_PROXY", "proxy.example:3128", "no_proxy", exempt);
        assertThat(ProxyConfig.forHost(host, 443, "HTTPS_PROXY", environment).isPresent())
                .isEqualTo(proxied);
    }

    @Test
    void refusesAMalformedProxyWithoutShowingItsPassword() {
        assertThatThrownBy(() -> ProxyConfig.forHost(
                        "a.example", 443, "HTTPS_PROXY", Map.of("HTTPS_PROXY", "http://u:hunter 2@proxy")))
                .hasMessageStartingWith("HTTPS_PROXY is not")
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }
}
