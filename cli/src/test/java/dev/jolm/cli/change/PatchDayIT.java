package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.change.Bundles.Draft;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.PreviewUnavailableException;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.PreviewSummary;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Upgrading and rolling back several operators, and getting past gaps in a channel. */
@ExtendWith(SandboxProcessExtension.class)
class PatchDayIT {
    private final SandboxProcess box;

    PatchDayIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void outdatedOperatorsAreUpgradedDependenciesFirst() throws IOException {
        box.ok("install zone -n zone --version 1.0.0 --target-namespaces agent");
        box.ok("install agent -n agent --version 1.0.0 --target-namespaces agent");
        assertThat(box.ok("list --outdated -A").out())
                .containsPattern("agent .*2.0.0")
                .containsPattern("zone .*2.0.0");
        box.run("upgrade agent zone -A --to 2.0.0").assertRefused("only one name");
        box.run("upgrade agent zome -A --yes").assertRefused("zome");
        box.annotate("agent", "agent", "jolm.dev/version: nonsense");
        assertThat(SandboxProcess.expect(1, box.run("upgrade agent -A --dry-run -o json"))
                        .json()
                        .at("/changes/0")
                        .toString())
                .contains("Refused", "nonsense");
        box.annotate("agent", "agent", "jolm.dev/version: 1.0.0");

        JsonNode changes =
                box.launched(0, "upgrade agent zone -A --yes -o json").json().path("changes");

        assertThat(changes)
                .extracting(change -> change.at("/operators/0/csv").asText() + " "
                        + change.path("result").asText())
                .containsExactly("zone.v2.0.0 Succeeded", "agent.v2.0.0 Succeeded");
        assertThat(box.ok("list --outdated -n zone").out()).isEmpty();
        assertThat(box.ok("upgrade --all -n zone").err()).contains("no operator is outdated");
    }

    @Test
    void operatorsThatNeedEachOtherMoveTogetherAndReturnToWhereTheyBegan() throws IOException {
        box.ok("install left -n pair --version 1.0.0 --target-namespaces pair");
        String right = box.names(Subscription.TYPE, "pair").stream()
                .filter(name -> name.startsWith("right"))
                .findFirst()
                .orElseThrow();
        box.ok("upgrade " + right + " -n pair --to 1.0.0 --yes");
        box.awaitThat(() -> VersionPinStatus.of(box.subscription("pair", right)).isPresent());

        assertThat(box.ok("upgrade --all -n pair --yes").out())
                .contains("left 1.0.0 -> 3.0.0 in 2 steps", "right 1.0.0 -> 3.0.0 in 2 steps");
        awaitPairAt("3.0.0", right);

        assertThat(box.launched(0, "rollback left -n pair --yes").out())
                .contains("roll back left 3.0.0 -> 1.0.0", "roll back right 3.0.0 -> 1.0.0");
        awaitPairAt("1.0.0", right);

        box.ok("upgrade left right -n pair --unpin --yes");
        awaitPairAt("3.0.0", right);
        box.annotate("pair", "left", "jolm.dev/version: 2.0.0");
        awaitPairAt("2.0.0", right);
    }

    private void awaitPairAt(String version, String right) {
        box.awaitThat(() ->
                box.names(ClusterServiceVersion.TYPE, "pair").equals(List.of("left.v" + version, "right.v" + version))
                        && box.subscription("pair", right).isTrue("Ready"));
    }

    @Test
    void anAutomaticRollbackTakesAlongTheOperatorThatNeededTheUpgrade() {
        box.ok(
                "install faller -n rope --version 1.0.0 --target-namespaces rope --on-failure rollback --upgrade-deadline 2s");
        box.ok("install roped -n rope");

        SandboxProcess.expect(1, box.run("upgrade faller -n rope --yes"));

        box.awaitThat(
                () -> box.names(ClusterServiceVersion.TYPE, "rope").equals(List.of("faller.v1.0.0", "roped.v1.0.0"))
                        && box.subscription("rope", "roped").isTrue("RolledBack"));
    }

    @Test
    void aPreviewOpensWithItsDangersAndNamesOtherTenants() throws IOException {
        box.ok("install tenanted -n tenant-one --version 1.0.0 --target-namespaces tenant-one --approval manual");
        box.ok("install tenanted -n tenant-two --version 1.0.0 --target-namespaces tenant-two");

        assertThat(box.ok("upgrade tenanted -n tenant-one --dry-run").out())
                .startsWith("Summary\n  ! Permissions: can read Secrets\n");
        assertThat(box.launched(0, "upgrade tenanted -n tenant-one --dry-run -o markdown")
                        .out())
                .startsWith("### `tenanted` in namespace `tenant-one`")
                .contains(
                        "**Other tenants:** `operators in namespace tenant-two also use the changing things.tenanted.example.com`",
                        "jolm.dev/approve:");
        box.kube.create(
                BuiltInTypes.ROLE,
                BuiltInTypes.ROLE
                        .newObject("tenant-one", "previewer")
                        .setAll(
                                Yaml.object(
                                        "rules: [{apiGroups: [packages.operators.coreos.com], resources: [packagemanifests/preview], verbs: [create]}]")));
        box.kube.create(
                BuiltInTypes.ROLE_BINDING,
                BuiltInTypes.ROLE_BINDING
                        .newObject("tenant-one", "previewer")
                        .setAll(
                                Yaml.object(
                                        "{roleRef: {kind: Role, name: previewer}, subjects: [{kind: ServiceAccount, name: previewer}]}")));
        ObjectNode unpinned = box.subscription("tenant-one", "tenanted").json();
        unpinned.withObject("/metadata").remove("annotations");
        var tenant = new PreviewClient(box.kube.as(new ObjectKey("tenant-one", "previewer")));
        ChangePreview seen = await().ignoreException(PreviewUnavailableException.class)
                .until(() -> tenant.of(List.of(Subscription.of(unpinned))), any -> true);
        assertThat(Json.tree(seen).toString()).doesNotContain("tenant-two");
        assertThat(PreviewSummary.of(seen).toString()).contains("namespaces that are not shown to you");
        assertThat(SandboxProcess.expect(2, box.run("list -o markdown")).err()).contains("only for the previews");
    }

    @Test
    void anInvalidReleaseDoesNotBlockTheOneThatReplacesIt() throws IOException {
        box.ok("install blocked -n blocked --version 1.0.0 --target-namespaces blocked");
        assertThat(box.launched(0, "upgrade blocked -n blocked --yes").out())
                .contains("upgrade blocked 1.0.0 -> 3.0.0", "blocked.v2.0.0 is skipped", "99999");
        assertThat(box.names(ClusterServiceVersion.TYPE, "blocked")).containsExactly("blocked.v3.0.0");

        box.ok("install blocked -n unblocked --version 1.0.0 --target-namespaces unblocked --approval manual");
        box.annotate("unblocked", "blocked", "jolm.dev/version: 3.0.0");
        box.awaitThat(() ->
                box.subscription("unblocked", "blocked").status().currentCSV().equals("blocked.v3.0.0"));
        assertThat(SkippedRelease.of(box.subscription("unblocked", "blocked")))
                .extracting(SkippedRelease::name)
                .containsExactly("blocked.v2.0.0");
    }

    @Test
    void anAddedEdgeBridgesAGapButNotALossOfData() throws IOException {
        try (var catalog = new MutableTestCatalog(box, "gap")) {
            catalog.publish(Draft::addsField);
            box.ok("install gap -n gap --version 1.0.0 --target-namespaces gap");
            box.kube.create(
                    Bundles.things("gap"),
                    Bundles.things("gap")
                            .newObject("gap", "one")
                            .set("spec", Json.object().put("size", 3)));
            catalog.publish(Draft::prune, Draft::prune, Draft::addsField, Draft::plain);

            assertThat(SandboxProcess.expect(1, box.run("upgrade gap -n gap --to 3.0.0 --yes"))
                            .err())
                    .contains("--add-edge");
            assertThat(SandboxProcess.expect(1, box.run("upgrade gap -n gap --to 4.0.0 --add-edge --dry-run"))
                            .out())
                    .contains("! Data loss: ");
            box.run("upgrade gap -n gap --to 3.x --add-edge").assertRefused("one whole version");

            assertThat(box.launched(0, "upgrade gap -n gap --to 3.0.0 --add-edge --yes")
                            .out())
                    .contains("! Upgrade path: gap 1.0.0 -> 3.0.0");
            assertThat(box.names(ClusterServiceVersion.TYPE, "gap")).containsExactly("gap.v3.0.0");
        }
    }
}
