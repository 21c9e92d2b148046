package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.change.Bundles.Draft;
import dev.jolm.cli.local.Visitor;
import dev.jolm.client.install.InstallPlanApprovalPreparer;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.install.UpgradePreparer;
import dev.jolm.client.install.UpgradePreparer.UpgradeRequest;
import dev.jolm.console.Console;
import java.time.Duration;
import java.util.List;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The catalog changes between a preview and its confirmation. */
@ExtendWith(SandboxProcessExtension.class)
class ReviewedContentIT {
    private final SandboxProcess box;

    ReviewedContentIT(SandboxProcess box) {
        this.box = box;
    }

    @ParameterizedTest
    @CsvSource({"swap-held, --hold-new-permissions", "swap-manual, --approval=manual", "swap-auto, --approval=automatic"
    })
    void anUpgradeStopsAtTheStepThatWasRepublished(String name, String flag) throws InterruptedException {
        try (var catalog = new MutableTestCatalog(box, name)) {
            catalog.publish(Draft::plain, Draft::plain, Draft::plain);
            box.ok("install %1$s -n %1$s --version 1.0.0 %2$s".formatted(name, flag));
            PreparedOperatorChange shown = new UpgradePreparer(box.kube)
                    .upgrade(new ObjectKey(name, name), new UpgradeRequest("", "", true, false));
            assertThat(shown.preview().permissions().gained()).isEmpty();

            catalog.publish(Draft::plain, Draft::plain, Draft::mayDoAnything);
            OperatorChangeResult result = shown.execute(Duration.ofMinutes(1), event -> {});

            assertThat(box.names(ClusterServiceVersion.TYPE, name)).containsExactly(name + ".v2.0.0");
            assertThat(result.reason()).isEqualTo("ChangedSinceReview");
            assertThat(result.message()).contains(name + ".v3.0.0 has the digest sha256:", "jolm approve");
            box.ok("install %1$s -n %1$s --on-failure rollback".formatted(name));
            assertThat(box.ok("approve -n " + name + " --yes").out()).contains("! every verb on *", "Fingerprint");

            if (!flag.endsWith("manual")) {
                catalog.publish(Draft::plain, Draft::plain, Draft::mayDoAnything, Draft::plain);
                awaitOnly(name, name + ".v4.0.0");
            }
        }
    }

    @Test
    void aRollbackIsRetriedOnlyWithWhatWasReviewed() throws InterruptedException {
        try (var catalog = new MutableTestCatalog(box, "retried")) {
            var key = new ObjectKey("retried", "retried");
            catalog.publish(Draft::plain, Draft::plain, Draft::broken);
            box.ok("install retried -n retried --version 1.0.0 --on-failure rollback");
            box.annotate("retried", "retried", "jolm.dev/upgrade-deadline: 6s");
            SandboxProcess.expect(1, box.run("upgrade retried -n retried --unpin --yes"));
            awaitOnly("retried", "retried.v2.0.0");
            box.awaitThat(() -> ReviewedPlanFingerprints.of(box.subscription("retried", "retried"))
                    .isEmpty());

            var retry = new UpgradeRequest("", "", false, true);
            PreparedOperatorChange shown = new UpgradePreparer(box.kube).upgrade(key, retry);
            catalog.publish(Draft::plain, Draft::plain, Draft::mayDoAnything);
            OperatorChangeResult result = shown.execute(Duration.ofMinutes(1), event -> {});

            assertThat(result.reason()).isEqualTo("ChangedSinceReview");
            assertThat(box.names(ClusterServiceVersion.TYPE, "retried")).containsExactly("retried.v2.0.0");
        }
    }

    @Test
    void anApprovalThatTheManagerWithdrawsEndsTheCommand() throws InterruptedException {
        try (var catalog = new MutableTestCatalog(box, "withdrawn")) {
            catalog.publish(Draft::addsField, Draft::plain);
            box.ok("install withdrawn -n withdrawn --version 1.0.0 --approval manual --target-namespaces withdrawn");
            box.annotate("withdrawn", "withdrawn", "jolm.dev/version: null");
            box.awaitThat(() -> new InstallPlanApprovalPreparer(box.kube)
                    .prepare("withdrawn", "")
                    .isPresent());
            PreparedOperatorChange shown = new UpgradePreparer(box.kube)
                    .upgrade(new ObjectKey("withdrawn", "withdrawn"), new UpgradeRequest("", "", false, false));

            ApiType things = Bundles.things("withdrawn");
            box.kube.create(things, things.newObject("withdrawn", "one").set("spec", Yaml.object("size: 3")));
            OperatorChangeResult result = shown.execute(Duration.ofSeconds(30), event -> {});

            assertThat(result.message()).contains("drops values that the preview did not show", "jolm approve");
            assertThat(box.names(ClusterServiceVersion.TYPE, "withdrawn")).containsExactly("withdrawn.v1.0.0");
        }
    }

    @Test
    void theConsoleInstallsNoNewerReleaseThanItReviewed() {
        try (var catalog = new MutableTestCatalog(box, "newer");
                Console console = Console.start(box.kube, 0, "")) {
            var visitor = new Visitor(console.link().toString());
            catalog.publish(Draft::plain);
            Document review = visitor.get("/packages/newer/newer/install/review?namespace=newer");

            catalog.publish(Draft::plain, Draft::mayDoAnything);
            String outcome = visitor.confirm(review);

            assertThat(box.names(ClusterServiceVersion.TYPE, "newer")).isEmpty();
            assertThat(outcome).contains("newer.v2.0.0 was not in the preview");
            assertThat(box.subscription("newer", "newer").rawCondition("Ready").toString())
                    .contains("RequiresApproval", "jolm.dev/reviewed");

            box.ok("install newer -n newer");
            box.awaitThat(() -> box.subscription("newer", "newer").annotations().isEmpty());
            catalog.publish(Draft::plain, Draft::mayDoAnything, Draft::plain);
            awaitOnly("newer", "newer.v3.0.0");
        }
    }

    @Test
    void aPlanIsNotApprovedForMoreNamespacesThanWereShown() {
        try (var catalog = new MutableTestCatalog(box, "widened")) {
            catalog.publish(Draft::plain, Draft::plain);
            box.ok("install widened -n widened --version 1.0.0 --approval manual --target-namespaces widened");
            box.annotate("widened", "widened", "jolm.dev/version: null");
            var approvalPreparer = new InstallPlanApprovalPreparer(box.kube);
            box.awaitThat(() -> approvalPreparer.prepare("widened", "").isPresent());
            PreparedOperatorChange shown =
                    approvalPreparer.prepare("widened", "").orElseThrow();

            var group = new ObjectKey("widened", "widened");
            box.kube.patch(OperatorGroup.TYPE, group, Yaml.object("spec: {targetNamespaces: null}"));
            box.awaitThat(() -> OperatorGroup.of(box.kube
                            .get(OperatorGroup.TYPE, group)
                            .orElseThrow()
                            .json())
                    .isGlobal());

            assertThatThrownBy(() -> shown.execute(Duration.ofMinutes(1), event -> {}))
                    .hasMessageContainingAll("nothing was approved", "all namespaces");
        }
    }

    @Test
    void anUpgradeThatWentAheadWithOtherContentIsNoSuccess() throws InterruptedException {
        try (var catalog = new MutableTestCatalog(box, "ahead")) {
            catalog.publish(Draft::plain);
            box.ok("install ahead -n ahead --hold-new-permissions");
            catalog.publish(Draft::plain, Draft::readsSecrets);
            PreparedOperatorChange shown = new UpgradePreparer(box.kube)
                    .upgrade(new ObjectKey("ahead", "ahead"), new UpgradeRequest("", "", false, false));

            catalog.publish(Draft::plain, Draft::addsField);
            OperatorChangeResult result = shown.execute(Duration.ofMinutes(1), event -> {});

            assertThat(result.succeeded()).isFalse();
            assertThat(result.message()).contains("ahead.v2.0.0 was installed without this command's approval");
        }
    }

    @Test
    void whateverApprovesAPlanSaysSo() {
        try (var catalog = new MutableTestCatalog(box, "told");
                Console console = Console.start(box.kube, 0, "")) {
            var visitor = new Visitor(console.link().toString());
            catalog.publish(Draft::plain, Draft::plain, Draft::readsSecrets);
            box.ok("install told -n told --version 2.0.0 --approval manual");

            for (String page : List.of(
                    "pin/review?version=3.0.0", "pin/review", "upgrade/review", "rollback/review?version=1.0.0")) {
                Document review = visitor.get("/installed/told/told/" + page);
                assertThat(review.select("#confirm").text()).as(page).endsWith(" and approve");
                assertThat(review.select("#approvals").text())
                        .as(page)
                        .contains("Approve the InstallPlan for told.v", "Manual");
            }

            box.ok("install told -n told --approval automatic --hold-new-permissions");
            JsonNode report = box.ok("upgrade told -n told --dry-run -o json").json();
            assertThat(box.ok("upgrade told -n told --dry-run").out())
                    .contains("approve the InstallPlan for told.v3.0.0", "jolm.dev/hold-new-permissions")
                    .contains(
                            "Fingerprint: " + report.at("/preview/fingerprint").asText());
            assertThat(report.at("/preview/plans/0/newPermissions").asText()).contains("secrets");
            assertThat(report.path("approvals")).hasSize(1);
        }
    }

    private void awaitOnly(String namespace, String release) {
        box.awaitThat(() -> box.names(ClusterServiceVersion.TYPE, namespace).equals(List.of(release)));
    }
}
