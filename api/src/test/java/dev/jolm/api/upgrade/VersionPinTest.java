package dev.jolm.api.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionPinTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            1.2.3;            1.2.3 1.2.3+b7;           1.2.4 1.2.3-rc1
            v1.2.3;           1.2.3;                    1.2.2
            1.2.3+b7;         1.2.3+b7;                 1.2.3 1.2.3+b8
            0.9.2-linux;      0.9.2-linux;              0.9.2
            1.2;              1.2.0 1.2.9 1.2.0-1;      1.3.0 1.3.0-rc1 1.1.9
            1.2.x;            1.2.0 1.2.9;              1.3.0-rc1
            1.2.*;            1.2.9;                    1.3.0
            1;                1.0.0 1.9.0;              2.0.0-rc1 0.9.0
            1.x.x;            1.0.0 1.9.0;              2.0.0
            ~1.2.3;           1.2.3 1.2.9;              1.2.2 1.3.0
            ~1;               1.5.0;                    2.0.0
            ^1.2.3;           1.2.3 1.9.0;              1.2.2 2.0.0
            ^0.2.3;           0.2.9;                    0.3.0
            ^0.0.3;           0.0.3;                    0.0.4
            >=1.2.0 <2.0.0;   1.2.0 1.9.9;              1.2.0-rc1 2.0.0-rc1 2.0.0
            >= 1.2, < 2;      1.2.0 1.9.9;              1.1.9 2.0.0-rc1
            <2.0.0-rc2;       2.0.0-rc1;                2.0.0-rc2
            <=1.2;            1.2.9;                    1.3.0
            >1.2;             1.3.0;                    1.2.9
            1.x !=1.4;        1.3.0 1.5.0;              1.4.2
            1.2.3||2.x;       1.2.3 2.5.0;              1.2.4 3.0.0
            """)
    void holdsWhatItSeemsTo(String text, String inside, String outside) {
        VersionPin pin = VersionPin.parse(text);

        assertThat(inside.split(" ")).allMatch(version -> pin.contains(Version.parse(version)));
        assertThat(outside.split(" ")).noneMatch(version -> pin.contains(Version.parse(version)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"latest", "1.2.3.4", ">=", "1.x.3", "1.2 ||", "=>1.2.3", "1.0.0 - 2.0.0", "etcd.v1.2.3", ","})
    void explainsWhatIsMalformed(String text) {
        assertThatThrownBy(() -> VersionPin.parse(text))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("jolm.dev/version \"" + text + "\"", "use a value such as");
    }

    @Test
    void refusesAnEndlessOne() {
        assertThatThrownBy(() -> VersionPin.parse(">=1.0.0 ".repeat(10_000))).hasMessageContaining("longer than 256");
    }
}
