package dev.jolm.manager.packages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.net.http.HttpStatusException;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SelectorQueryParserFuzzTest {
    private static final Map<String, String> LABELS = Map.of("a", "1", "provider", "Some One");

    static final FuzzTarget<String> LABEL_SELECTORS = FuzzTarget.text(
            HttpStatusException.class,
            List.of("a,!b", "provider=Some One, a != 2", "a in (1, 2),b notin (x)", "a>0,a<5"),
            text -> {
                boolean selected = SelectorQueryParser.labels(text).test(LABELS);
                if (!text.isBlank()) {
                    assertThat(SelectorQueryParser.labels("a," + text).test(LABELS))
                            .isEqualTo(selected);
                }
            });

    /** RBAC is checked for the selected name, so the selector must match no other. */
    static final FuzzTarget<String> FIELD_SELECTORS = FuzzTarget.text(
            HttpStatusException.class,
            List.of("metadata.name=app", "metadata.namespace==team,metadata.name!=a\\,b"),
            text -> {
                if (SelectorQueryParser.fields(text).test(new ObjectKey("team", "app"))) {
                    assertThat(SelectorQueryParser.selectedName(text)).isIn("", "app");
                }
            });

    @Test
    void labelSelectors() {
        Fuzzer.run(LABEL_SELECTORS, 1000).assertBothAbove(20);
    }

    @Test
    void fieldSelectors() {
        Fuzzer.run(FIELD_SELECTORS, 1000).assertBothAbove(20);
    }
}
