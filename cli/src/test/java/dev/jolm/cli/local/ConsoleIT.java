package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.change.SandboxProcess;
import dev.jolm.cli.change.SandboxProcessExtension;
import dev.jolm.console.Console;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The console's pages over HTTP, for an administrator and for a user who may only look at one namespace. */
@ExtendWith(SandboxProcessExtension.class)
class ConsoleIT {
    private static final String OPERATOR = "/installed/viewed/viewed";
    private static final String NEW_THING = OPERATOR + "/instances/Thing.viewed.example.com/new";
    private static final String THING =
            "{apiVersion: viewed.example.com/v1, kind: Thing, metadata: {name: %s, namespace: viewed}, spec: %s}";

    private static SandboxProcess box;
    private static Console console;
    private static Visitor admin;

    @BeforeAll
    static void start(SandboxProcess sandboxProcess) {
        box = sandboxProcess;
        box.ok("install viewed");
        console = Console.start(box.kube, 0, "");
        admin = new Visitor(console.link().toString());
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    @Test
    void theHubSearchesFiltersAndSuggests() {
        assertThat(admin.get("/?q=guestb").select(".tile h2").eachText())
                .first()
                .isEqualTo("Guestbook");
        assertThat(admin.get("/?catalog=olm/catalog").select(".tile h2").eachText())
                .containsExactly("Guestbook", "Notebook");
        assertThat(admin.get("/?q=viewed").select(".tile .badge").text()).isEqualTo("Installed");
        assertThat(admin.get("/?q=guestbok").select(".empty").text()).contains("Did you mean guestbook");
    }

    @Test
    void aPackageShowsItsApisDependenciesGraphAndPermissions() {
        String guestbook = "/packages/olm/guestbook";

        assertThat(admin.get(guestbook).text()).contains("A web page that visitors can sign.", "Requires", "notebook");
        assertThat(admin.get(guestbook + "/versions").select(".graph a").eachText())
                .containsExactly("1.1.0 (head) replaces 1.0.0", "1.0.0");
        assertThat(admin.get(guestbook + "/permissions").text()).contains("guestbooks/status");
        assertRefused(admin.fetch("/packages/olm/guestbok"), 404, "did you mean guestbook");
        assertRefused(
                admin.fetch(guestbook + "/install/review?namespace=operators&mode=OwnNamespace"),
                422,
                "install in another namespace, or edit");
    }

    @Test
    void anIconIsAPictureWhateverItsBundleDeclares() {
        HttpResponse<String> icon =
                admin.fetch(admin.get("/?q=hostile").expectFirst(".tile img").attr("src"));

        assertThat(icon.headers().firstValue("Content-Type")).contains("image/svg+xml");
        assertThat(icon.headers().firstValue("Content-Disposition").orElseThrow())
                .startsWith("attachment");
        assertThat(icon.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("sandbox", "default-src 'none'");
    }

    @Test
    void aPlanThatWasReplacedAfterItsReviewIsNotApproved() {
        box.ok("install overtaken --version 1.0.0 --approval manual");
        box.annotate("overtaken", "overtaken", "jolm.dev/version: null");
        InstallPlan shown = awaitWaitingPlan("");
        Document review = admin.get("/installed/overtaken/overtaken/approve/review");
        box.kube.delete(InstallPlan.TYPE, shown);
        awaitWaitingPlan(shown.uid());

        assertThat(admin.confirm(review)).contains("nothing was approved");

        assertThat(box.names(ClusterServiceVersion.TYPE, "overtaken")).containsExactly("overtaken.v1.0.0");
        assertThat(admin.confirm(admin.get("/installed/overtaken/overtaken/approve/review")))
                .contains("overtaken 2.0.0 is installed");
        assertThat(admin.confirm(admin.get("/installed/overtaken/overtaken/rollback/review")))
                .contains("overtaken 1.0.0 is installed");
        assertThat(admin.confirm(admin.get("/installed/overtaken/overtaken/pin/review?version=1.x")))
                .contains("Done");
        assertThat(admin.get("/installed?namespace=overtaken").text()).contains("Pinned to 1.x");
        assertThat(admin.get("/installed/overtaken/overtaken").text())
                .contains("rolled back from")
                .doesNotContain("permissions that you do not have");
        assertThat(admin.confirm(admin.get("/installed/overtaken/overtaken/upgrade/review?version=2.0.0")))
                .contains("overtaken 2.0.0 is installed");
    }

    @Test
    void anUninstallThatHasGrownSinceItsReviewRemovesNothing() {
        box.ok("install busy");
        String page = "/installed/busy/busy/uninstall/review";
        assertThat(admin.get(page).select("#Keep").text()).contains("selecting “Its CRDs” removes it");
        Document review = admin.get(page + "?crds=on");
        var things = ApiType.namespaced("busy.example.com/v1", "Thing", "things");
        box.kube.create(things, things.newObject("busy", "late"));

        assertThat(admin.confirm(review)).contains("Nothing was removed", "Thing busy/late");

        assertThat(box.names(things, "busy")).containsExactly("late");
        assertThat(admin.confirm(admin.get(page + "?crds=on"))).contains("Uninstalled busy");
    }

    @Test
    void scriptInTheNamesOfAReleaseAndItsChannelShowsAsText() {
        for (String tab : List.of("", "/versions", "/install", "/install/review?namespace=misnamed")) {
            Document page = admin.get("/packages/olm/misnamed" + tab);

            assertThat(page.text()).as(tab).contains("<script>ran()</script>");
            assertThat(page.select("body script, head script:not([src])"))
                    .as(tab)
                    .isEmpty();
        }
    }

    @Test
    void anInstanceIsCreatedOnlyOnceTheServerAcceptsIt() {
        assertThat(admin.get(NEW_THING).select("textarea").text()).contains("kind: Thing", "namespace: viewed");
        assertRefused(create(admin, "one", "{size: big}"), 422, "must be of type integer");
        assertRefused(create(admin, "one", "{sise: 1}"), 422, "no field spec.sise");
        assertRefused(admin.post(NEW_THING, Map.of("manifest", "{apiVersion: v1, kind: Secret}")), 422, "kind Thing");
        assertRefused(admin.post(NEW_THING, Map.of("manifest", "a: [")), 422, "the manifest");
        assertThat(admin.post(NEW_THING + "/check", Map.of("manifest", THING.formatted("one", "{}")))
                        .body())
                .contains("would accept");

        assertThat(create(admin, "one", "{size: 1}").statusCode()).isEqualTo(204);

        assertRefused(create(admin, "one", "{size: 2}"), 409, "already exists");
        assertThat(admin.get(OPERATOR + "/instances").select("td strong").eachText())
                .containsExactly("one");
        assertThat(admin.get(OPERATOR + "/components").text()).contains("Deployment viewed/viewed Available");
    }

    @Test
    void aWebhookThatIsDownIsNotBlamedOnTheCluster() throws IOException {
        int closedPort;
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            closedPort = socket.getLocalPort();
        }
        box.apply("""
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: down},
                 webhooks: [{name: down.example.com, admissionReviewVersions: [v1], sideEffects: None,
                   clientConfig: {url: "https://127.0.0.1:%d"}, matchConditions: [{name: one, expression: "object.metadata.name == 'hooked'"}],
                   rules: [{apiGroups: [viewed.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}]}
                """.formatted(closedPort));

        await().untilAsserted(() -> assertRefused(
                admin.post(NEW_THING + "/check", Map.of("manifest", THING.formatted("hooked", "{}"))),
                502,
                "webhook is not responding"));
        box.kube.delete(BuiltInTypes.VALIDATING_WEBHOOKS, ObjectKey.cluster("down"));
    }

    @Test
    void aCatalogIsAddedShowsItsFaultAndIsRemoved(LocalRegistry registry) {
        String image = registry.address() + "/console/absent:v1";
        assertThat(admin.post(
                                "/catalogs/new",
                                Map.of("namespace", "viewed", "name", "absent", "location", image, "interval", "1h"))
                        .statusCode())
                .isEqualTo(204);
        box.awaitThat(() -> admin.get("/catalogs?namespace=viewed").text().contains("Failing"));
        assertThat(admin.get("/catalogs?namespace=viewed").select(".notice.bad").text())
                .isNotEmpty();

        String removal = "/catalogs/viewed/absent/remove";
        assertRefused(admin.post(removal, Map.of("uid", "an-earlier-one")), 409, "has been recreated");
        admin.post(
                removal,
                Map.of("uid", admin.get(removal).expectFirst("[name=uid]").val()));

        assertThat(box.names(CatalogSource.TYPE, "viewed")).isEmpty();
        assertThat(admin.get("/catalogs/olm/tests/remove").select("#users").text())
                .contains("viewed in viewed");
    }

    @Test
    void aViewerSeesTheirNamespaceAndIsToldWhatTheyMayNot(@TempDir Path folder) throws IOException {
        Path kubeconfigOfViewer = box.kubeconfigFor(new ObjectKey("viewed", "viewer"), "view", folder);
        try (KubeClient limited = KubeClient.connect(kubeconfigOfViewer);
                Console theirs = Console.start(limited, 0, "")) {
            var viewer = new Visitor(theirs.link().toString());
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(viewer.get("/").text()).contains("Guestbook"));

            assertThat(viewer.get("/installed?namespace=").text())
                    .contains("You do not have permission to list operators in all namespaces", "Healthy");
            Document operator = viewer.get(OPERATOR);
            assertThat(operator.text())
                    .contains("You do not have permission to patch subscriptions in namespace viewed.");
            assertThat(operator.select("#pin, #uninstall")).isEmpty();
            assertThat(viewer.get(OPERATOR + "/components").text())
                    .contains("You do not have permission to get operators.");
            assertThat(viewer.get("/catalogs").text()).contains("You do not have permission to create catalogsources");
            assertThat(viewer.get("/?namespace=olm").text())
                    .contains("You do not have permission to list packages in namespace olm");
            assertRefused(viewer.fetch("/installed/operators/guestbook"), 403, "do not have permission to list");
            assertRefused(
                    viewer.fetch("/packages/viewed/notebook/install/review?namespace=viewed"),
                    403,
                    "do not have permission to preview");
            assertRefused(create(viewer, "two", "{}"), 403, "forbidden");
            String kubeconfig = kubeconfigOfViewer.toString();
            assertThat(CommandResult.run("uninstall", "viewed", "-n", "viewed", "--kubeconfig", kubeconfig)
                            .err())
                    .contains(
                            "omit objects that you cannot read",
                            "nothing was changed: You do not have permission to delete subscriptions");
            assertThat(CommandResult.run("uninstall", "viewed", "-n", "viewed", "--prune", "--kubeconfig", kubeconfig)
                            .err())
                    .contains("uninstall without those options");
            assertRefused(
                    viewer.post(
                            "/catalogs/new",
                            Map.of("namespace", "viewed", "name", "mine", "location", "example.invalid/a")),
                    403,
                    "forbidden");
            try (Stream<String> events = viewer.events("/installed/events")) {
                assertThat(events.findFirst()).contains("data: changed");
            }
        }
    }

    @Test
    void aUserWhoIsNotTrustedIsOfferedOnlyAScopedCatalog(@TempDir Path folder) throws IOException {
        try (KubeClient limited = KubeClient.connect(
                        box.kubeconfigFor(new ObjectKey("viewed", "owner"), "cluster-admin", folder));
                Console theirs = Console.start(limited, 0, "")) {
            var owner = new Visitor(theirs.link().toString());

            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(
                                    owner.get("/catalogs").select("#add").text())
                            .isEqualTo("Add a scoped catalog…"));
            assertThat(owner.get("/catalogs/new").text()).contains("ends in .scoped");
            assertThat(admin.get("/catalogs/new").text()).doesNotContain(".scoped");
        }
    }

    private static InstallPlan awaitWaitingPlan(String earlierUid) {
        Supplier<Optional<InstallPlan>> waiting =
                () -> box.kube.list(InstallPlan.TYPE, ListOptions.in("overtaken")).stream()
                        .map(found -> InstallPlan.of(found.json()))
                        .filter(plan -> plan.awaitsApproval() && !plan.uid().equals(earlierUid))
                        .findFirst();
        box.awaitThat(() -> waiting.get().isPresent());
        return waiting.get().orElseThrow();
    }

    private static HttpResponse<String> create(Visitor visitor, String name, String spec) {
        return visitor.post(NEW_THING, Map.of("manifest", THING.formatted(name, spec)));
    }

    private static void assertRefused(HttpResponse<String> reply, int status, String said) {
        assertThat(reply.body()).containsIgnoringCase(said);
        assertThat(reply.statusCode()).isEqualTo(status);
    }
}
