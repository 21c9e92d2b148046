package dev.jolm.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void alignsATableAndKeepsItsTextHarmless() {
        var table = new TablePrinter("NAME", "PHASE");
        table.row("a\u001b[2J\nb", new TablePrinter.Cell(TextStyle.GOOD, "Succeeded"));

        terminal("", Map.of("TERM", "xterm")).print(table);

        assertThat(out).hasToString("NAME           PHASE\na\\u001b[2J b   Succeeded\n");
    }

    @Test
    void coloursOnlyTheStreamThatIsATerminal() {
        Terminal terminal = terminal(",stderr", Map.of("TERM", "xterm"));

        terminal.print(new TablePrinter("NAME"));
        terminal.error("no");

        assertThat(out).hasToString("NAME\n");
        assertThat(err).hasToString("\u001b[31merror:\u001b[0m no\n");
    }

    @Test
    void honoursNoColorAndDumbTerminals() {
        terminal("stdout,stderr", Map.of("TERM", "xterm", "NO_COLOR", "1")).warn("a");
        terminal("stdout,stderr", Map.of("TERM", "dumb")).warn("b");

        assertThat(err).hasToString("warning: a\nwarning: b\n");
    }

    @Test
    void keepsTheSpinnerBelowOtherLinesAndRemovesIt() {
        Terminal terminal = terminal("stderr", Map.of("TERM", "xterm"));

        try (ProgressIndicator progress = terminal.progress("Reading")) {
            progress.update("Installing");
            await().until(() -> err.toString().contains("Installing"));
            terminal.note("a step");
        }

        assertThat(err.toString())
                .containsSubsequence("\r\u001b[Ka step\n", "Installing")
                .endsWith("\r\u001b[K");
    }

    private Terminal terminal(String ttys, Map<String, String> environment) {
        return new Terminal(new PrintWriter(out), new PrintWriter(err), Terminal.Screen.detect(ttys, environment));
    }
}
