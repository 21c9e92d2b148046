package dev.jolm.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.cli.JolmProcess;
import dev.jolm.cli.change.SandboxProcess;
import dev.jolm.cli.change.SandboxProcessExtension;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

/** A person at a real browser, with the real {@code jolm console} and a real control plane. */
@Tag("browser")
@ExtendWith(SandboxProcessExtension.class)
class BrowserIT {
    private static final String SCRIPT = "<script>document.title='ran'</script>";

    private static SandboxProcess box;
    private static JolmProcess console;
    private static Chromium browser;
    private static Path downloads;
    private static URI link;

    @BeforeAll
    static void start(SandboxProcess sandboxProcess, @TempDir Path folder) throws IOException {
        box = sandboxProcess;
        downloads = folder;
        console = box.launch("console --no-browser");
        browser = new Chromium(downloads);
        console.awaitThat(() -> console.out().endsWith("\n"));
        link = URI.create(console.out().strip());
    }

    @BeforeEach
    void openTheLink() {
        browser.driver.manage().window().setSize(new Dimension(1280, 900));
        browser.driver.get(link.toString());
    }

    @AfterEach
    void noPageHasBrokenThePolicy() {
        assertThat(browser.complaints()).isEmpty();
    }

    @AfterAll
    static void stop() throws IOException {
        try (JolmProcess running = console) {
            browser.close();
            assertThat(running.stop("TERM").exit()).isZero();
        }
    }

    @Test
    void fromSearchThroughInstallFailureAndApprovalToUninstall() {
        assertThat(browser.driver.getCurrentUrl()).matches(link.resolve("/") + "[0-9a-f]{32}/");
        searchAndInstall();
        failAndRecover();
        createAnInstance();
        approveTheUpgrade();
        uninstall();
    }

    @Test
    void scriptInABundleShowsAsText() {
        browser.type("#search", "hostile");
        browser.see("#results", "1 operator", SCRIPT);
        browser.see("#categories", SCRIPT);
        browser.eventually(() -> assertThat(browser.find(".tile img").getDomProperty("naturalWidth"))
                .isEqualTo("9"));
        String icon = browser.find(".tile img").getDomProperty("src");
        assertNothingRan();

        browser.click(".tile a");
        browser.see("h1", SCRIPT);
        browser.see(".prose", "Text " + SCRIPT);
        assertNothingRan();

        browser.click("#install");
        browser.click("#confirm");
        browser.see("#outcome", "Done");
        browser.click("#onward");
        browser.click("#tab-Instances");
        browser.see("#live .card", SCRIPT);
        assertNothingRan();

        browser.driver.get(icon);
        browser.eventually(() -> assertThat(downloads).isNotEmptyDirectory());
        assertNothingRan();
    }

    @Test
    void itWorksByKeyboardInANarrowWindow() {
        browser.driver.manage().window().setSize(new Dimension(400, 800));
        browser.type("#theme", Keys.ENTER);
        browser.type("#theme", "/guestbook");
        // The guides' test may have added a second catalog with this package.
        browser.see("#results", "Show all");
        browser.see(".tile h2", "Guestbook");
        assertFitsTheWindow();

        browser.type(".tile a", Keys.ENTER);
        browser.type("#tab-Versions", Keys.ENTER);
        browser.see(".graph", "1.0.0");

        assertFitsTheWindow();
        assertThat(browser.find("html").getDomAttribute("data-theme")).isEqualTo("dark");
    }

    @Test
    void afterBackTheReviewIsOfWhatTheFormShows() {
        openInstallForm();
        browser.click("[name=mode][value=OwnNamespace]");
        browser.click("[name=approval][value=Manual]");
        browser.click("[name=hold]");
        browser.see("#review", "targeting retraced", "Manual approval", "hold-new-permissions");

        browser.click(".crumb");
        browser.see("#install", "Install");
        browser.driver.navigate().back();
        browser.see("#review", "Preflight passed");

        String review = browser.find("#review").getText();
        assertThat(List.of(
                        review.contains("targeting retraced"),
                        review.contains("Manual approval"),
                        review.contains("hold-new-permissions")))
                .isEqualTo(Stream.of("[value=OwnNamespace]", "[value=Manual]", "[name=hold]")
                        .map(field -> browser.find(field).isSelected())
                        .toList());
    }

    @Test
    void aReloadKeepsTheChoices() {
        openInstallForm();
        browser.click("[name=mode][value=OwnNamespace]");
        browser.click("[name=rollback]");
        browser.see("#review", "targeting retraced", "on-failure");

        browser.driver.navigate().refresh();

        browser.see("#review", "targeting retraced", "on-failure");
        assertThat(browser.find("[name=rollback]").isSelected()).isTrue();
    }

    @Test
    void aFormThatChangedWithoutAnEventIsReviewedAgainInsteadOfConfirmed() {
        openInstallForm();

        // As a browser does when it restores a form.
        browser.driver.executeScript("document.querySelector('[value=Manual]').checked = true");
        browser.click("#confirm");

        browser.see("main", "Manual approval");
        assertThat(browser.findAll("#confirm")).hasSize(1);
        assertThat(box.names(Subscription.TYPE, "retraced")).isEmpty();
    }

    @Test
    void anotherServerOnLoopbackGetsNoCookie() throws IOException {
        List<String> headers = new CopyOnWriteArrayList<>();
        HttpServer other = HttpServer.create(new InetSocketAddress(link.getHost(), 0), 0);
        other.createContext("/", exchange -> {
            try (exchange) {
                headers.add(exchange.getRequestHeaders().entrySet().toString());
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("<h1>Other</h1>".getBytes(UTF_8));
            }
        });
        other.start();
        try {
            browser.see("#results", "operators");
            // From a page of the console, as a link in a bundle's description would lead there.
            browser.driver.executeScript(
                    "location = arguments[0]",
                    "http://" + link.getHost() + ":" + other.getAddress().getPort() + "/installed");
            browser.see("h1", "Other");

            assertThat(headers)
                    .isNotEmpty()
                    .allSatisfy(sent -> assertThat(sent).doesNotContain("Cookie", link.getAuthority()));
        } finally {
            other.stop(0);
        }
    }

    private void openInstallForm() {
        browser.type("#search", "retraced");
        browser.see("#results", "1 operator");
        browser.click(".tile a");
        browser.click("#install");
        browser.see("#review", "targeting all namespaces", "Automatic approval");
    }

    private void searchAndInstall() {
        browser.type("#search", "webshop");
        browser.see("#results", "1 operator");
        browser.click(".tile a");
        browser.click("#install");
        browser.see("#review", "Preflight passed", "2.0.0", "secrets");
        browser.click("#version option[value='1.0.0']");
        browser.see("#review", "webstore", "Dependency", "webshop 1.0.0 in namespace webshop");
        assertThat(browser.findAll("[name=mode][value=MultiNamespace]")).isEmpty();
        browser.click("[name=mode][value=OwnNamespace]");
        browser.click("[name=approval][value=Manual]");
        browser.see("#review", "targeting webshop", "Manual");
        assertThat(box.names(Subscription.TYPE, "webshop")).isEmpty();

        browser.click("#confirm");

        browser.see("#outcome", "webshop 1.0.0 is installed");
        browser.click("#onward");
        browser.see("#health", "Healthy");
    }

    private void failAndRecover() {
        KubeObject second = box.kube.create(OperatorGroup.TYPE, OperatorGroup.TYPE.newObject("webshop", "second"));
        browser.see(".cause", "TooManyOperatorGroups", "delete all but one");
        browser.see("#health", "Failed");

        box.kube.delete(OperatorGroup.TYPE, second);

        browser.see("#health", "Healthy");
        browser.see("#timeline", "Failed", "Succeeded", "Subscribed");
    }

    private void createAnInstance() {
        browser.click("#tab-Instances");
        browser.click("[id^=create-]");
        browser.type("#manifest", "colour: red");
        browser.click("#confirm");
        browser.see("#result", "has no field colour");
        browser.type("#manifest", Keys.chord(Keys.SHIFT, Keys.HOME), Keys.DELETE);
        browser.click("#confirm");
        browser.see("tbody", "example");

        browser.click("[id^=create-]");
        browser.eventually(() -> browser.find("#manifest").clear());
        browser.type(
                "#manifest",
                "{apiVersion: webshop.example.com/v1, kind: Thing, metadata: {name: astray, namespace: default}}");
        browser.click("#confirm");
        browser.see("#result", "not been created", "does not target namespace default");
        browser.click("#anyway");
        browser.see("tbody", "example");
        assertThat(box.names(ApiType.namespaced("webshop.example.com/v1", "Thing", "things"), "default"))
                .containsExactly("astray");
    }

    private void approveTheUpgrade() {
        box.annotate("webshop", "webshop", "jolm.dev/version: null");
        browser.click("#approve");
        browser.see("#permissions", "secrets", "Dangerous");
        browser.see("#objects", "example.invalid/webshop:2");
        browser.click("#confirm");
        browser.see("#outcome", "webshop 2.0.0 is installed");
        browser.click("#onward");
    }

    private void uninstall() {
        browser.click("#uninstall");
        browser.see("#Keep", "things.webshop.example.com");
        browser.click("[name=crds]");
        browser.click("[name=prune]");
        browser.see("#Remove", "things.webshop.example.com", "webstore.v1.0.0");
        browser.click("#confirm");
        browser.see("#outcome", "Done");

        assertThat(box.names(ClusterServiceVersion.TYPE, "webshop")).isEmpty();
        assertThat(box.names(BuiltInTypes.CRD, "")).doesNotContain("things.webshop.example.com");
    }

    private static void assertNothingRan() {
        assertThat(browser.driver.getTitle()).isNotEqualTo("ran");
        assertThat(browser.findAll("body script, [onerror], a[href^=javascript]"))
                .isEmpty();
    }

    private static void assertFitsTheWindow() {
        assertThat(browser.driver.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
    }
}
