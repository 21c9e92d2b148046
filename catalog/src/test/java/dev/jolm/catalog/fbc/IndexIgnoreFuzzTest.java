package dev.jolm.catalog.fbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.InputException;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.List;
import org.junit.jupiter.api.Test;

class IndexIgnoreFuzzTest {
    private static final List<List<String>> PATHS =
            List.of(List.of("README.md"), List.of("a", "objects", "x-1.yaml"), List.of("a".repeat(255)));

    /** Any text is valid, and the last rule wins. */
    static final FuzzTarget<String> INDEXIGNORE = FuzzTarget.text(
            InputException.class, List.of("# note\n*.md\n!/a/**\n", "**/objects/\n[!a-c]?[]x]\\*\n"), text -> {
                IndexIgnore rules = IndexIgnore.NONE.with(text, 0);
                assertThat(PATHS).allMatch(rules.with("*", 0)::ignores).noneMatch(rules.with("!*", 0)::ignores);
            });

    @Test
    void rules() {
        assertThat(Fuzzer.run(INDEXIGNORE, 500).refused()).isZero();
    }

    @Test
    void unclosedBracketsDoNotHang() {
        assertThat(Fuzzer.accepts(INDEXIGNORE, "[".repeat(1 << 19))).isTrue();
    }
}
