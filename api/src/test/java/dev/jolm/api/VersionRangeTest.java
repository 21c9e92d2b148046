package dev.jolm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionRangeTest {
    @ParameterizedTest
    @CsvSource({
        ">=1.0.0 <2.0.0, 1.0.0, 2.0.0",
        ">= 1.0.0 < 2.0.0, 2.0.0-rc.1, 1.0.0-rc.1",
        "<1.0.0 || >=2.0.0 !2.1.0, 2.2.0, 2.1.0",
        "1.2.x, 1.2.9, 1.3.0",
        "1.x, 1.9.0, 2.0.0",
        ">1.2.x, 1.3.0, 1.2.9",
        ">=1.2.x, 1.2.0, 1.1.9",
        "<1.x, 0.9.0, 1.0.0",
        "<=1.2.x, 1.2.9, 1.3.0",
        ">=1.0.0-hotfix, 1.0.0, 1.0.0-alpha"
    })
    void selects(String text, String inside, String outside) {
        VersionRange range = VersionRange.parse(text);
        assertThat(range.contains(Version.parse(inside))).isTrue();
        assertThat(range.contains(Version.parse(outside))).isFalse();
        assertThat(range.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "1.x.x, 1.0.5, true",
        "1.x.x, 1.1.0, false",
        "!=1.2.x, 3.0.0, false",
        "! 1.0.0, 1.0.0, true",
        "1.0.0 - 2.0.0, 1.5.0, false",
        "~1.2.x, 1.2.0, true",
        "~1.2.x, 1.2.1, false"
    })
    void misleadingSpellingsKeepTheirMeaningAndAreReported(String text, String version, boolean selected) {
        VersionRange range = VersionRange.parse(text);
        assertThat(range.contains(Version.parse(version))).isEqualTo(selected);
        assertThat(range.warnings()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "|| 1.0.0",
                "1.0.0 ||",
                ">1.0.0, <2.0.0",
                "(1.0.0)",
                "~1.2.3",
                "^1.2.3",
                "*",
                "1.X",
                "v1.0.0",
                ">=1.2",
                "1.0.0-hotfix"
            })
    void refuses(String text) {
        assertThatThrownBy(() -> VersionRange.parse(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("is not a version range");
    }
}
