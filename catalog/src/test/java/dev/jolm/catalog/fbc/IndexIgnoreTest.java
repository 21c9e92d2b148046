package dev.jolm.catalog.fbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexIgnoreTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            README.md        | a/README.md      | true
            /README.md       | a/README.md      | false
            /README.md       | README.md        | true
            docs/            | a/docs/b/c       | true
            docs/            | docs             | false
            a/*.md           | a/b.md           | true
            a/*.md           | a/b/c.md         | false
            a/**/c.md        | a/c.md           | true
            a/**/c.md        | a/b/b/c.md       | true
            a/**             | a                | false
            **/*;!*.json     | a/b/c.json       | false
            **/*;!*.json     | a/b/c.yaml       | true
            !*.json;*        | c.json           | true
            v[0-3]?          | v2x              | true
            v[!0-3]?         | v2x              | false
            \\#a             | '#a'             | true
            '#a'             | '#a'             | false
            *a*a*a*a*a*a*a*a*a*a*a*a*b | aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa | false
            """)
    void followsGitignore(String rules, String path, boolean ignored) {
        assertThat(IndexIgnore.NONE.with(rules.replace(";", " \r\n"), 0).ignores(List.of(path.split("/"))))
                .isEqualTo(ignored);
    }

    @Test
    void rulesAreRelativeToTheirFolder() {
        IndexIgnore ignore = IndexIgnore.NONE.with("*.md", 0).with("!/kept.md", 1);

        assertThat(ignore.ignores(List.of("a", "kept.md"))).isFalse();
        assertThat(ignore.ignores(List.of("a", "b", "kept.md"))).isTrue();
    }
}
