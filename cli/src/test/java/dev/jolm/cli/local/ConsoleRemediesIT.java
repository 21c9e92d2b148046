package dev.jolm.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.JolmProcess;
import dev.jolm.cli.change.MutableTestCatalog;
import dev.jolm.cli.change.SandboxProcess;
import dev.jolm.cli.change.SandboxProcessExtension;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What the console says about an operator is true, and each remedy can be followed from the page that shows it. */
@ExtendWith(SandboxProcessExtension.class)
class ConsoleRemediesIT {
    private static SandboxProcess box;
    private static JolmProcess console;
    private static Visitor admin;

    @BeforeAll
    static void start(SandboxProcess sandboxProcess) throws IOException {
        box = sandboxProcess;
        console = box.launch("console --no-browser");
        admin = visitor(console);
    }

    @AfterAll
    static void stop() throws IOException {
        console.close();
    }

    @Test
    void anUpgradeThatTheOperatorHoldsShowsTheVersionThatRuns() {
        box.ok("install stalled --version 1.0.0");
        box.kube.patch(OperatorCondition.TYPE, new ObjectKey("stalled", "stalled.v1.0.0"), Yaml.object("""
                spec: {conditions: [{type: Upgradeable, status: "False", reason: Busy, message: migrating, lastTransitionTime: "2026-01-01T00:00:00Z"}]}
                """));
        box.awaitThat(() -> box.kube
                .get(OperatorCondition.TYPE, new ObjectKey("stalled", "stalled.v1.0.0"))
                .orElseThrow()
                .json()
                .path("status")
                .toString()
                .contains("Busy"));
        box.annotate("stalled", "stalled", "jolm.dev/version: null");
        box.awaitThat(() ->
                box.subscription("stalled", "stalled").status().installedCSV().endsWith("v2.0.0"));

        Document page = awaitPage("/installed/stalled/stalled", "Pending stalled.v2.0.0");

        assertThat(page.select(".titles").text()).contains("1.0.0 in namespace stalled; 2.0.0 has not started");
        assertThat(page.select("#timeline").text()).doesNotContain("Replaced");
    }

    @Test
    void anInstallThatHasNotSucceededIsNotCalledInstalled() {
        box.run("install lame --timeout 1s");

        assertThat(admin.get("/?q=lame").select(".tile .badge").eachText())
                .containsAnyOf("Installing", "Failed")
                .doesNotContain("Installed");
    }

    @Test
    void anOldBundleIsConvertedFromTheFormAndNotOfferedKubeSystem() {
        String form = "/packages/olm/antique/install";
        assertThat(admin.get(form).select("#namespace").val()).isEqualTo("antique");
        assertThat(admin.get(form + "/review?namespace=antique").text()).contains("blocked", "convert-removed-apis");
        assertThat(admin.get(form).select("[name=convert]")).hasSize(1);

        assertThat(admin.confirm(admin.get(form + "/review?namespace=antique&convert=on")))
                .contains("antique 1.0.0 is installed");
    }

    @Test
    void theFormStartsInTheNamespaceOfAPrivateCatalogAndFollowsItsOperatorGroup() {
        try (var catalog = new MutableTestCatalog(box, "own-catalog")) {
            catalog.publishOne("mine");
            box.apply(
                    "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: own, namespace: own-catalog}, spec: {targetNamespaces: [own-catalog]}}");
            Document form = admin.get("/packages/own-catalog/mine/install");
            assertThat(form.select("#namespace").val()).isEqualTo("own-catalog");
            String mode = form.select("[name=mode][checked]").val();

            assertThat(admin.get("/packages/own-catalog/mine/install/review?namespace=own-catalog&mode=" + mode)
                            .text())
                    .contains("Preflight passed");
        }
    }

    @Test
    void theYamlDoesWhatTheButtonDoesAndSettingsHaveTheirOwnPage() {
        String install =
                "/packages/olm/committed/install/review?namespace=committed&version=1.0.0&approval=Manual&hold=on";
        String operator = "/installed/committed/committed";
        box.apply(admin.get(install).expectFirst("#yaml pre").wholeText());
        awaitPage(operator, "Healthy 1.0.0");

        assertThat(admin.get(install.replace("1.0.0", "2.0.0")).select("#pin, #settings"))
                .hasSize(2);
        assertThat(admin.get(operator + "/settings").select("[checked]").eachAttr("name"))
                .containsExactly("approval", "hold");
        assertThat(admin.confirm(admin.get(operator + "/settings/review?approval=Manual&rollback=on")))
                .contains("Done");
        assertThat(box.kube
                        .get(Subscription.TYPE, new ObjectKey("committed", "committed"))
                        .orElseThrow()
                        .annotations())
                .containsEntry("jolm.dev/on-failure", "rollback")
                .containsEntry("jolm.dev/version", "1.0.0")
                .doesNotContainKey("jolm.dev/hold-new-permissions");

        String patches = URLEncoder.encode("- target: {kind: Deployment}\r\n  patch: {spec: {replicas: 2}}", UTF_8);
        Document patched = admin.get(operator + "/settings/review?approval=Manual&patches=" + patches);
        assertThat(patched.select("#objects").text()).contains("replicas: 2");
        assertThat(admin.confirm(patched)).contains("Done");

        box.annotate("committed", "committed", "jolm.dev/version: null");
        awaitPage(operator, "2.0.0 is waiting for approval");
        box.apply(
                admin.get(operator + "/approve/review").expectFirst("#yaml pre").wholeText());
        assertThat(awaitPage(operator, "Healthy 2.0.0").select("#timeline").text())
                .contains("Approved committed.v2.0.0");
    }

    @Test
    void settingsCanBeChangedWhileAnUpgradeIsBlocked() {
        box.ok("install cornered --version 1.0.0");
        box.annotate("cornered", "cornered", "jolm.dev/version: null");
        Document review = admin.get("/installed/cornered/cornered/settings/review?approval=Manual");

        assertThat(review.text()).contains("Its upgrade stays blocked");
        assertThat(admin.confirm(review)).contains("Done");
        assertThat(box.subscription("cornered", "cornered").needsApproval()).isTrue();
    }

    @Test
    void anUninstallThatAFinalizerHoldsSaysWhatToDoOnce() {
        box.ok("install lingering");
        box.apply(
                "{apiVersion: lingering.example.com/v1, kind: Thing, metadata: {name: stuck, namespace: lingering, finalizers: [example.com/slow]}}");
        String task = admin.get("/installed/lingering/lingering/uninstall/review?operands=on")
                .expectFirst("#confirm")
                .attr("hx-post");
        admin.post(task, Map.of());

        Document page = awaitPage(task, "held by finalizer example.com/slow");

        assertThat(page.select("#obstacle").text())
                .contains("kubectl patch things.lingering.example.com stuck -n lingering");
        assertThat(page.select(".steps li")).isEmpty();
        box.kube.patch(
                ApiType.namespaced("lingering.example.com/v1", "Thing", "things"),
                new ObjectKey("lingering", "stuck"),
                Yaml.object("metadata: {finalizers: null}"));
        awaitPage(task, "Uninstalled lingering");
    }

    @Test
    void aViewerKeepsTheirNamespaceSeesWhatServesItAndGetsTheYaml(@TempDir Path folder) throws IOException {
        box.ok("install distant --target-namespaces served");
        Path kubeconfig = box.kubeconfigFor(new ObjectKey("served", "viewer"), "view", folder);
        Files.writeString(kubeconfig, Files.readString(kubeconfig).replace("namespace: served", "namespace: default"));
        try (JolmProcess theirs = JolmProcess.start("console", "--no-browser", "--kubeconfig", kubeconfig)) {
            Visitor viewer = visitor(theirs);
            box.awaitThat(() -> viewer.get("/installed?namespace=served")
                    .select("#elsewhere")
                    .text()
                    .contains("distant 1.0.0 in namespace distant"));

            assertThat(viewer.get("/").select("input[name=namespace]").val()).isEqualTo("served");
            assertThat(viewer.get("/packages/served/notebook/install")
                            .select("#namespace")
                            .val())
                    .isEqualTo("served");
            assertThat(viewer.fetch("/packages/served/notebook/install/review?namespace=served")
                            .body())
                    .contains("Permission denied", "kind: OperatorGroup", "kind: Subscription");
        }
    }

    @Test
    void searchFindsACrdOrItsGroupAndAMissingDependencyIsNoLink() {
        for (String query : List.of("things.orphan.example.com", "orphan.example.com")) {
            assertThat(admin.get("/?q=" + query).select(".tile h2").eachText()).containsExactly("orphan");
        }
        Document page = admin.get("/packages/olm/orphan");

        assertThat(page.text()).contains("which no catalog here has");
        assertThat(page.select("a[href*=nowhere]")).isEmpty();
    }

    private static Document awaitPage(String path, String pattern) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> Jsoup.parse(admin.fetch(path).body()),
                        page -> Pattern.compile(pattern).matcher(page.text()).find());
    }

    private static Visitor visitor(JolmProcess started) throws IOException {
        started.awaitThat(() -> started.out().endsWith("\n"));
        return new Visitor(started.out());
    }
}
