package dev.jolm.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoopbackEgressProxyTest {
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "127.200.3.4", "localhost", "[::1]"})
    void admitsLoopback(String host) {
        InetSocketAddress target = LoopbackEgressProxy.target("CONNECT " + host + ":8443 HTTP/1.1\r\n\r\n")
                .orElseThrow();

        assertThat(target.getAddress().isLoopbackAddress()).isTrue();
        assertThat(target.getPort()).isEqualTo(8443);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0:1",
                "128.0.0.1:1",
                "127.0.0.1.invalid:1",
                "localhost.invalid:1",
                "127.0.0.256:1",
                "127.0.0.1:65536",
                ""
            })
    void admitsNothingElse(String address) {
        assertThat(LoopbackEgressProxy.target("CONNECT " + address + " HTTP/1.1\r\n\r\n"))
                .isEmpty();
    }
}
