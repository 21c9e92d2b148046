package dev.jolm.net.proxy;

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
            *.svc                 | api.ns.svc   | false
            *.svc                 | svc          | true
            a.example b.example   | a.example    | true
            ''                    | 127.0.0.2    | false
            ''                    | [::1]        | false
            10.0.0.0/x, a:b       | 10.1.2.3     | true
            """)
    void exemptsWhatNoProxyNames(String exempt, String host, boolean proxied) {
        Map<String, String> environment = Map.of("HTTPS_PROXY", "proxy.example:3128", "no_proxy", exempt);
        assertThat(ProxyConfig.forHost(host, 443, "HTTPS_PROXY", environment, IllegalStateException::new)
                        .isPresent())
                .isEqualTo(proxied);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            proxy_1:3128                 | http   | proxy_1   | 3128 | ''  | ''
            HTTPS://proxy/               | https  | proxy     | 443  | ''  | ''
            socks5://[fd00::1]           | socks5 | [fd00::1] | 1080 | ''  | ''
            http://a%5Cb:p@s+s%3A@proxy  | http   | proxy     | 80   | a\\b | p@s+s:
            """)
    void readsWhatGoReads(String url, String scheme, String host, int port, String user, String password) {
        assertThat(ProxyConfig.parse(url)).contains(new ProxyConfig(scheme, host, port, user, password));
    }

    @Test
    void refusesAMalformedProxyWithoutShowingItsPassword() {
        assertThatThrownBy(() -> ProxyConfig.forHost(
                        "a.example",
                        443,
                        "HTTPS_PROXY",
                        Map.of("HTTPS_PROXY", "http://u:hunter 2@proxy"),
                        IllegalStateException::new))
                .hasMessageStartingWith("HTTPS_PROXY is not")
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }
}
