package dev.jolm.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvPropertiesAnnotationTest {
    private static final BundleProperty OWN = BundleProperty.ofPackage("a", "1.0.0");

    @Test
    void writesCompactJson() {
        assertThat(CsvPropertiesAnnotation.write(List.of())).isEqualTo("{}");
        assertThat(CsvPropertiesAnnotation.write(List.of(OWN)))
                .isEqualTo(
                        "{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"a\",\"version\":\"1.0.0\"}}]}");
    }

    @Test
    void readsDuplicatesOnce() {
        assertThat(CsvPropertiesAnnotation.read(CsvPropertiesAnnotation.write(List.of(OWN, OWN))))
                .containsExactly(OWN);
        assertThat(CsvPropertiesAnnotation.read("{}")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "[]", "{\"properties\":1}", "{\"properties\":[{}]}"})
    void refusesMalformedText(String text) {
        assertThatThrownBy(() -> CsvPropertiesAnnotation.read(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("operatorframework.io/properties");
    }
}
