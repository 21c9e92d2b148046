package dev.jolm.api;

import java.nio.file.Path;
import java.util.Map;

/** Where jolm keeps what it can fetch again. */
public final class UserCacheDirectory {
    private UserCacheDirectory() {}

    public static Path folder(Map<String, String> environment) {
        String xdg = environment.getOrDefault("XDG_CACHE_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (xdg.isEmpty() ? Path.of(home, ".cache") : Path.of(xdg))
                .resolve("jolm")
                .toAbsolutePath();
    }
}
