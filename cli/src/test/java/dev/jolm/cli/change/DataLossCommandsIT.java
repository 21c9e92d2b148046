package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.change.Bundles.Draft;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the commands say and do when a later step of an upgrade touches stored data. */
@ExtendWith(SandboxProcessExtension.class)
class DataLossCommandsIT {
    private final SandboxProcess box;

    DataLossCommandsIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void aDryRunFailsForAnUpgradeThatMustStopHalfway() {
        try (var catalog = new MutableTestCatalog(box, "halfway")) {
            catalog.publish(
                    Draft::addsField,
                    second -> {
                        second.addsField();
                        second.movesTo("v2");
                    },
                    third -> third.movesTo("v3"));
            installWithSize("halfway");

            CommandResult all = SandboxProcess.expect(1, box.run("upgrade halfway -n halfway --unpin --dry-run"));

            assertThat(all.out()).contains("step 2", "removes version v2", "halfway/one (spec.size)");
            assertThat(box.ok("upgrade halfway -n halfway --to 2.0.0 --dry-run").out())
                    .contains("migrated to storage version v2");
        }
    }

    @Test
    void onlyApproveAcceptsTheLossOfValues() {
        try (var catalog = new MutableTestCatalog(box, "lossy")) {
            catalog.publish(Draft::addsField, Draft::addsField, Draft::plain);
            installWithSize("lossy");

            assertThat(SandboxProcess.expect(1, box.run("upgrade lossy -n lossy --unpin --dry-run"))
                            .out())
                    .contains("Needs approval", "lossy.v3.0.0 removes spec.size", "lossy/one");
            assertThat(SandboxProcess.expect(1, box.run("upgrade lossy -n lossy --unpin --yes"))
                            .err())
                    .contains("lossy/one (spec.size)", "jolm approve");
            assertThat(box.names(ClusterServiceVersion.TYPE, "lossy")).containsExactly("lossy.v2.0.0");

            assertThat(box.ok("list -n lossy").out()).contains("3.0.0 awaits approval (drops values)");

            JsonNode review = box.ok("approve -n lossy --dry-run -o json").json();
            assertThat(review.path("manifests").toString()).doesNotContain("jolm.dev/approve");
            box.annotate(
                    "lossy",
                    "lossy",
                    "jolm.dev/approve: '" + review.at("/preview/fingerprint").asText() + "'");
            box.awaitThat(() -> box.subscription("lossy", "lossy")
                    .rawCondition("Ready")
                    .toString()
                    .contains("jolm.dev/approve cannot approve the loss"));

            assertThat(box.ok("approve -n lossy --yes").out()).contains("lossy/one (spec.size)");
            assertThat(box.names(ClusterServiceVersion.TYPE, "lossy")).containsExactly("lossy.v3.0.0");
        }
    }

    private void installWithSize(String name) {
        box.ok("install %1$s -n %1$s --version 1.0.0 --target-namespaces %1$s".formatted(name));
        box.kube.create(
                Bundles.things(name),
                Bundles.things(name)
                        .newObject(name, "one")
                        .set("spec", Json.object().put("size", 3)));
    }
}
