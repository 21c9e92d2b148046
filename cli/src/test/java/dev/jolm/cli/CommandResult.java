package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.cli.terminal.Terminal;
import java.io.StringWriter;
import java.util.stream.Stream;

/** Runs a command line in this process, and holds what came of it. */
public record CommandResult(int exit, String out, String err) {
    /** Each argument is passed as its text, so paths need no conversion. */
    public static CommandResult run(Object... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = Jolm.run(
                Terminal.plain(out, err), Stream.of(args).map(Object::toString).toArray(String[]::new));
        return new CommandResult(exit, out.toString(), err.toString());
    }

    /** Asserts exit code 2 and a single line of error that holds these parts. */
    public void assertRefused(String... parts) {
        // A slow machine adds lines of progress.
        assertThat(err.replaceAll("(?m)^(?!error: ).* \\.\\.\\.\\R", ""))
                .startsWith("error: ")
                .contains(parts)
                .hasLineCount(1);
        assertThat(out).isEmpty();
        assertThat(exit).isEqualTo(2);
    }

    public JsonNode json() {
        return Json.parse(out);
    }
}
