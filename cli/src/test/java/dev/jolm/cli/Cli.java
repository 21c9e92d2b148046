package dev.jolm.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Json;
import java.io.StringWriter;
import java.util.stream.Stream;

/** Runs a command line in this process, and holds what came of it. */
public record Cli(int exit, String out, String err) {
    /** Each argument is passed as its text, so paths need no conversion. */
    public static Cli run(Object... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = Jolm.run(
                Terminal.plain(out, err), Stream.of(args).map(Object::toString).toArray(String[]::new));
        return new Cli(exit, out.toString(), err.toString());
    }

    public JsonNode json() {
        return Json.parse(out);
    }
}
