package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** A headless browser that reaches nothing but 127.0.0.1. Live pages replace their elements, so each step is retried. */
final class Chromium implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Pattern HARMLESS =
            Pattern.compile("responded with a status of 4|htmx:(sendAbort|afterRequest)");

    final ChromeDriver driver;

    Chromium(Path downloads) {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking")
                .addArguments(
                        "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,900")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        var logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.WARNING);
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    List<WebElement> findAll(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    void click(String selector) {
        eventually(() -> find(selector).click());
    }

    void type(String selector, CharSequence... keys) {
        eventually(() -> find(selector).sendKeys(keys));
    }

    void see(String selector, String... texts) {
        eventually(() -> assertThat(find(selector).getText()).contains(texts));
    }

    void eventually(ThrowingRunnable step) {
        await().pollInSameThread().atMost(PATIENCE).untilAsserted(() -> {
            try {
                step.run();
            } catch (WebDriverException e) {
                throw new AssertionError(e.getRawMessage() + " on this page: " + driver.getPageSource(), e);
            }
        });
    }

    /** Script errors and violations of the policy since the last call. Refused and superseded requests are neither. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !HARMLESS.matcher(message).find())
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on PATH; see docs/development.md"));
    }
}
