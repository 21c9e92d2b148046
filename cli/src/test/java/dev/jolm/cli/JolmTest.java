package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.terminal.Terminal;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JolmTest {
    @Test
    void printsResultsAsJsonAndYaml() {
        JsonNode json = CommandResult.run("version", "-o", "json").json();

        assertThat(json.path("java").asText()).isEqualTo(Runtime.version().toString());
        assertThat(Yaml.object(CommandResult.run("version", "-oyaml").out())).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "verison|error: unknown command 'verison'; did you mean 'version'?",
                "frobnicate|error: unknown command 'frobnicate'",
                "version --outptu=json|error: unknown option '--outptu=json'; did you mean '--output'?",
                "version extra|error: unexpected argument 'extra'"
            })
    void explainsWrongUsage(String line, String message) {
        CommandResult result = CommandResult.run((Object[]) line.split(" "));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err().lines()).hasSize(2).first().isEqualTo(message);
    }

    @Test
    void showsTheCommandsWhenGivenNone() {
        CommandResult result = CommandResult.run();

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).startsWith("Usage: jolm").contains("version");
    }

    @Test
    void completesCommandsAndFlags() {
        assertThat(CommandResult.run("completion", "bash").out()).contains("complete -F _complete_jolm", "--output");
    }

    @Test
    void showsAStackTraceOnlyWhenDebugging() {
        var failure = new InputException("a.yaml:3: bad \u001b[2J");
        var quiet = new StringWriter();
        var traced = new StringWriter();

        assertThat(new ErrorHandler(Terminal.plain(quiet, quiet), () -> false).report(failure))
                .isEqualTo(2);
        assertThat(new ErrorHandler(Terminal.plain(traced, traced), () -> true)
                        .report(new IllegalStateException("odd")))
                .isEqualTo(1);

        assertThat(quiet).hasToString("error: a.yaml:3: bad \\u001b[2J\n");
        assertThat(traced.toString()).contains("at dev.jolm.cli.JolmTest").endsWith("error: odd\n");
    }
}
