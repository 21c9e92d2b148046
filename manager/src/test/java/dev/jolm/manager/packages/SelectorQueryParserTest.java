package dev.jolm.manager.packages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.ObjectKey;
import dev.jolm.net.http.HttpStatusException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorQueryParserTest {
    private static final Map<String, String> LABELS =
            Map.of("a", "1", "example.com/b", "x", "provider", "Red Hat", "empty", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                          | true
            a                           | true
            !a                          | false
            ! c                         | true
            a=1                         | true
            a == 2                      | false
            a!=1                        | false
            c!=1                        | true
            empty=                      | true
            c=                          | false
            provider=Red Hat            | true
            example.com/b in (y, x),a=1 | true
            a notin(1,2)                | false
            c notin (1)                 | true
            a>0,a<2                     | true
            a>1                         | false
            provider>0                  | false
            """)
    void labelsAreSelected(String selector, boolean matches) {
        assertThat(SelectorQueryParser.labels(selector).test(LABELS)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1", "a,", "a in 1", "a in (1", "a=1=2", "!a=1", "a b", "a>x"})
    void aMalformedSelectorIsRefused(String selector) {
        assertThatThrownBy(() -> SelectorQueryParser.labels(selector))
                .isInstanceOfSatisfying(
                        HttpStatusException.class, e -> assertThat(e.status()).isEqualTo(400));
    }

    @Test
    void fieldsAreSelected() {
        var key = new ObjectKey("ns", "a,b");
        assertThat(SelectorQueryParser.fields("metadata.name=a\\,b,metadata.namespace==ns")
                        .test(key))
                .isTrue();
        assertThat(SelectorQueryParser.fields("metadata.name!=a\\,b").test(key)).isFalse();
        assertThat(SelectorQueryParser.selectedName("metadata.namespace=ns,metadata.name=x"))
                .isEqualTo("x");
        assertThat(SelectorQueryParser.selectedName("metadata.name!=x")).isEmpty();
    }
}
