package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class BrowserLauncherTest {
    @Test
    void aBrowserIsOpenedOnlyWhereThereIsADesktopOrOneIsNamed() {
        assertThat(BrowserLauncher.opener("Linux", Map.of())).isEmpty();
        assertThat(BrowserLauncher.opener("Linux", Map.of("WAYLAND_DISPLAY", "wayland-0")))
                .contains("xdg-open");
        assertThat(BrowserLauncher.opener("Mac OS X", Map.of())).contains("open");
        assertThat(BrowserLauncher.opener("Linux", Map.of("BROWSER", "firefox", "DISPLAY", ":0")))
                .contains("firefox");
    }
}
