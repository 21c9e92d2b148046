package dev.jolm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionTest {
    @Test
    void ordersBySemverPrecedence() {
        List<Version> ascending = Stream.of(
                        "1.0.0-2",
                        "1.0.0-10",
                        "1.0.0-alpha",
                        "1.0.0-alpha.1",
                        "1.0.0-alpha.beta",
                        "1.0.0",
                        "1.9.0",
                        "1.10.0",
                        "18446744073709551615.0.0")
                .map(Version::parse)
                .toList();
        for (int i = 1; i < ascending.size(); i++) {
            assertThat(ascending.get(i - 1)).isLessThan(ascending.get(i));
        }
        assertThat(Version.parse("1.0.0+a")).isEqualByComparingTo(Version.parse("1.0.0+b"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "v1.0.0",
                "1.0",
                "01.0.0",
                "1.0.0-01",
                "1.0.0-",
                "1.0.0-a..b",
                "1.0.0+",
                "18446744073709551616.0.0"
            })
    void strictFormRefuses(String text) {
        assertThatThrownBy(() -> Version.parse(text))
                .hasMessageContaining("\"" + text + "\" is not a semantic version");
    }

    @ParameterizedTest
    @CsvSource({"v1.12, 1.12.0", "' 1 ', 1.0.0", "01.02.00-rc.1, 1.2.0-rc.1", "v1.12.4+a532756, 1.12.4+a532756"})
    void tolerantFormReads(String text, String expected) {
        assertThat(Version.parseTolerant(text)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.2-rc1", "1+a", "latest", "vv1", "1.2.3.4"})
    void tolerantFormRefuses(String text) {
        assertThat(Version.tolerant(text)).isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void textRoundTripsAndOrderIsAntisymmetric(@ForAll("versions") Version left, @ForAll("versions") Version right) {
        assertThat(Version.parse(left.toString())).isEqualTo(left);
        assertThat(Integer.signum(left.compareTo(right))).isEqualTo(-Integer.signum(right.compareTo(left)));
    }

    @Provide
    Arbitrary<Version> versions() {
        Arbitrary<Long> number = Arbitraries.of(0L, 1L, 10L, -1L);
        Arbitrary<List<String>> identifiers =
                Arbitraries.of("0", "7", "11", "rc", "a-b").list().ofMaxSize(3);
        return Combinators.combine(number, number, number, identifiers, identifiers)
                .as(Version::new);
    }
}
