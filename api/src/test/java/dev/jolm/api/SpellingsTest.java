package dev.jolm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SpellingsTest {
    @Test
    void hashesMatchTheNamesThatUpstreamGives() {
        assertThat(Hashes.fnv1a("PackageManifest.v1.packages.operators.coreos.com"))
                .isEqualTo("4bca9f23e412d79d");
        assertThat(Hashes.sha224Base62("operators/global-operators/admin"))
                .isEqualTo("5UD4U2IfBGbw51Qy2Jaefk1uawvkj2OJILlc3w");
    }

    @Test
    void longNamesBecomeDistinctLabelValues() {
        assertThat(Labels.value("a".repeat(63))).isEqualTo("a".repeat(63));
        assertThat(Labels.value("a".repeat(70) + "1")).hasSize(63).isNotEqualTo(Labels.value("a".repeat(70) + "2"));
    }

    @Test
    void durationsAddUpTheirParts() {
        assertThat(KubeTimeFormat.duration("1h30m")).isEqualTo(Duration.ofMinutes(90));
        assertThat(KubeTimeFormat.duration("1.5s20ms")).isEqualTo(Duration.ofMillis(1520));
        assertThatThrownBy(() -> KubeTimeFormat.duration("10")).hasMessageContaining("\"10\" is not a duration");
        assertThatThrownBy(() -> KubeTimeFormat.duration("1h later")).isInstanceOf(InputException.class);
    }

    @Test
    void controlCharactersAreSpeltOut() {
        assertThat(UntrustedTextFormatter.oneLine("a\033[2J\n  b")).isEqualTo("a\\u001b[2J b");
    }
}
