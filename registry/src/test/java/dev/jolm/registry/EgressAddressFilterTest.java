package dev.jolm.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks addresses as values. Nothing is dialled. */
class EgressAddressFilterTest {
    @ParameterizedTest
    @ValueSource(strings = {"169.254.0.1", "169.254.169.254", "[fe80::1]", "::ffff:169.254.1.1", "fd00:ec2::254"})
    void refusesLinkLocalAndMetadataAddresses(String host) {
        assertThatThrownBy(() -> EgressAddressFilter.requireDialable(
                        host, EgressAddressFilter.literal(host).orElseThrow()))
                .hasMessageContaining("never connects to");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "10.0.0.1", "169.255.0.1", "fd00::1"})
    void allowsOthers(String host) {
        assertThatCode(() -> EgressAddressFilter.requireDialable(
                        host, EgressAddressFilter.literal(host).orElseThrow()))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "localhost, true",
        "127.8.0.1, true",
        "[::1], true",
        "127.0.0.1.example, false",
        "localhost.example, false"
    })
    void knowsLoopbackByItsSpelling(String host, boolean loopback) {
        assertThat(EgressAddressFilter.isLoopback(host)).isEqualTo(loopback);
    }
}
