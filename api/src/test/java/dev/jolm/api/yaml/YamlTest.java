package dev.jolm.api.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "yes|true",
                "y|true",
                "Off|false",
                "'yes'|\"yes\"",
                "~|null",
                "0644|420",
                "0o17|15",
                "0x1F|31",
                "1_000|1000",
                "089|89",
                "1.0|1",
                "1.5|1.5",
                "1e3|1000",
                "2020-01-02|\"2020-01-02\"",
                "1:30|\"1:30\"",
                "1.2.3|\"1.2.3\"",
                "!!str 12|\"12\"",
                "=|\"=\""
            })
    void readsScalarsAsKubernetesDoes(String yaml, String json) {
        assertThat(Yaml.object("a: " + yaml).get("a")).isEqualTo(Json.parse(json));
    }

    @Test
    void anInterruptStopsTheReadingOfAFileButNotOfAConstant(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("long.yaml"), "a: 1\n---\n".repeat(100_000));
        var read = new AtomicInteger();
        try {
            assertThatThrownBy(() -> Yaml.forEach(file, "long.yaml", document -> {
                        read.incrementAndGet();
                        Thread.currentThread().interrupt();
                    }))
                    .isInstanceOf(CancellationException.class);
            assertThat(read).hasValueBetween(1, 10_000);
            assertThat(Yaml.object("a: 1")).hasSize(1);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void mergesAnchorsAndLetsTheLastDuplicateWin() {
        ObjectNode read = Yaml.object("base: &b {p: 1, q: 2}\nuse:\n  <<: *b\n  q: 3\n  q: 4\ncopy: *b");

        assertThat(read.get("use")).hasToString("{\"p\":1,\"q\":4}");
        assertThat(read.get("copy")).isEqualTo(read.get("base")).isNotSameAs(read.get("base"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFa: 1\r\n---\r\n# none\r\n---\r\na: 2\r\n",
                "\uFEFF{\"a\":1}\n{\"a\":2}",
                "{\"a\":1}\n---\n{\"a\":2}",
                "{a: 1}\n---\na: 2"
            })
    void readsSeveralDocumentsHoweverTheyAreSaved(String text) {
        assertThat(Yaml.read(text, "f"))
                .extracting(document -> document.json().get("a").intValue())
                .containsExactly(1, 2);
    }

    @Test
    void readsUtf16() {
        assertThat(Yaml.read("a: é".getBytes(UTF_16), "f", new ParseMemoryLimiter("a file"))
                        .get(0)
                        .literal("/a"))
                .isEqualTo("é");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec:\n  list:\n  - first\n  - v: 4.10\n",
                "{\"spec\":\n{\"list\":\n[\"first\",\n{\"v\": 4.10}]}}"
            })
    void keepsLinesAndSpellings(String text) {
        YamlDocument document = Yaml.read(text, "f").get(0);

        assertThat(document.locate("/spec/list/1/v")).hasToString("f:4");
        assertThat(document.locate("/spec/list/0/absent")).hasToString("f:3");
        assertThat(document.literal("/spec/list/1/v")).isEqualTo("4.10");
    }

    @Test
    void namesFileAndLineOfBrokenInput() {
        assertThatThrownBy(() -> Yaml.read("a: 1\n b: 2", "f.yaml")).hasMessageStartingWith("f.yaml:2: not valid YAML");
        assertThatThrownBy(() -> Yaml.read("{\"a\":1}\n{\"a\":", "f.json"))
                .hasMessageStartingWith("f.json:2: not valid JSON");
        assertThatThrownBy(() -> Yaml.read("a: *b", "f")).hasMessageStartingWith("f:1: alias *b has no anchor");
        assertThatThrownBy(
                        () -> Yaml.read(new byte[] {'a', ':', ' ', (byte) 0xe9}, "f", new ParseMemoryLimiter("a file")))
                .hasMessage("f: not UTF-8 text; save it as UTF-8");
    }

    @Test
    void refusesInputPastItsLimits() {
        var bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThatThrownBy(() -> Yaml.read(bomb.toString(), "f")).hasMessageContaining("aliases expand to more than");
        assertThatThrownBy(() -> Yaml.read("- ".repeat(300) + "x", "f"))
                .hasMessageContaining("nested more than 250 deep");
    }

    @Test
    void readsCharactersOutsideTheBasicPlaneAtAnyOffset() {
        String text = "x" + "😀".repeat(5000);
        assertThat(Yaml.object("a: " + text).get("a").textValue()).isEqualTo(text);
        assertThat(Yaml.object("ab: " + text).get("ab").textValue()).isEqualTo(text);
    }

    @Property(seed = "1", tries = 2000)
    void writtenTextReadsBackUnchanged(
            @ForAll
                    @StringLength(max = 6)
                    @Chars({'y', 'n', 'o', '0', '1', '.', 'e', '_', '-', ':', ' ', '\n', '#', '<', '~', '\t', '"'})
                    String text) {
        ObjectNode tree = Json.object().put(text, text).put("number", 1.5);
        assertThat(Yaml.object(YamlWriter.write(tree))).isEqualTo(tree);
    }
}
