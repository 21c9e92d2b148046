package dev.jolm.api;

import java.nio.file.Path;
import java.util.Map;

/** The directory where jolm caches data that it can download again. */
public final class UserCacheDirectory {
    private UserCacheDirectory() {}

    public static Path path(Map<String, String> environment) {
        String xdg = environment.getOrDefault("XDG_CACHE_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (xdg.isEmpty() ? Path.of(home, ".cache") : Path.of(xdg))
                .resolve("jolm")
                .toAbsolutePath();
    }
}
