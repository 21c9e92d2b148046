package dev.jolm.console.page;

import static java.util.Objects.requireNonNull;

import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.Router;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The stylesheet, the scripts and the logo, all from the class path. */
public final class StaticAssetHandler {
    private static final String OWN = "/dev/jolm/console/assets/";
    private static final String SCRIPT = "text/javascript; charset=utf-8";

    private StaticAssetHandler() {}

    public static void route(Router router) {
        serve(router, "console.css", "text/css; charset=utf-8", OWN);
        serve(router, "console.js", SCRIPT, OWN);
        serve(router, "logo.svg", "image/svg+xml", OWN);
        serve(router, "htmx.min.js", SCRIPT, "/META-INF/resources/webjars/htmx.org/2.0.10/dist/");
    }

    private static void serve(Router router, String name, String type, String directory) {
        try (InputStream in = requireNonNull(StaticAssetHandler.class.getResourceAsStream(directory + name), name)) {
            ConsoleResponse asset = ConsoleResponse.of(type, in.readAllBytes());
            router.get("/assets/" + name, request -> asset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
