package dev.jolm.cli.local;

import dev.jolm.cli.terminal.Terminal;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Opens a link in the user's browser. */
final class BrowserLauncher {
    private BrowserLauncher() {}

    /** Empty without a desktop, where {@code xdg-open} would start a text browser. */
    static Optional<String> opener(String system, Map<String, String> environment) {
        Predicate<String> isSet = name -> !environment.getOrDefault(name, "").isBlank();
        if (isSet.test("BROWSER")) {
            return Optional.ofNullable(environment.get("BROWSER"));
        }
        if (system.startsWith("Mac")) {
            return Optional.of("open");
        }
        return Optional.of("xdg-open").filter(any -> isSet.test("DISPLAY") || isSet.test("WAYLAND_DISPLAY"));
    }

    static void open(String program, URI link, Terminal terminal) {
        try {
            new ProcessBuilder(program, link.toString())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            terminal.note("Cannot run " + program + ", so open the link yourself.");
        }
    }
}
