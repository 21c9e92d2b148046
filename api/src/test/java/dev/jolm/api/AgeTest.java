package dev.jolm.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgeTest {
    @ParameterizedTest
    @CsvSource({
        "-5,0s",
        "119,119s",
        "125,2m5s",
        "601,10m",
        "10860,3h1m",
        "172799,47h",
        "176400,2d1h",
        "8640000,100d",
        "63158400,2y1d"
    })
    void anAgeReadsAsInKubectl(long seconds, String text) {
        assertThat(KubeTimeFormat.age("1970-01-01T00:00:00Z", Instant.ofEpochSecond(seconds)))
                .isEqualTo(text);
    }
}
