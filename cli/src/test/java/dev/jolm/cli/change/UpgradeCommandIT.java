package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.cli.CommandResult;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxProcessExtension.class)
class UpgradeCommandIT {
    private final SandboxProcess box;

    UpgradeCommandIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void underManualApprovalEachCommandApprovesWhatItShowedAndNoMore() {
        box.ok("install steps --version 1.0.0 --approval manual");

        CommandResult unasked = SandboxProcess.expect(2, box.run("upgrade steps -n steps"));
        assertThat(unasked.err()).contains("without a terminal", "--yes");
        assertThat(SandboxProcess.expect(1, box.run("upgrade steps -n steps --to 9.0.0 --yes"))
                        .err())
                .contains("rejected");
        assertThat(VersionPin.textOf(box.subscription("steps", "steps"))).contains("1.0.0");

        box.annotate("steps", "steps", "jolm.dev/version: null");
        box.awaitThat(() -> waits("steps", "steps.v2.0.0"));
        box.ok("approve -n steps --yes");
        box.awaitThat(() -> waits("steps", "steps.v3.0.0"));
        assertThat(box.names(ClusterServiceVersion.TYPE, "steps")).containsExactly("steps.v2.0.0");

        assertThat(box.ok("upgrade steps.v2.0.0 -n steps --to 4.0.0 --yes").out())
                .contains("2.0.0 -> 3.0.0", "3.0.0 -> 4.0.0");
        assertThat(box.names(ClusterServiceVersion.TYPE, "steps")).containsExactly("steps.v4.0.0");
        assertThat(box.ok("upgrade steps -n steps -o json")
                        .json()
                        .path("result")
                        .asText())
                .isEqualTo("Unchanged");
        box.run("upgrade steps -n steps --to 2.0.0").assertRefused("jolm rollback steps -n steps --to 2.0.0");

        box.ok("rollback steps -n steps --to 2.0.0 --yes");
        assertThat(box.names(ClusterServiceVersion.TYPE, "steps")).containsExactly("steps.v2.0.0");
    }

    @Test
    void anUpgradeThatWidensRbacWaitsUntilItIsApproved() throws IOException {
        box.ok("install greedy --version 1.0.0 --hold-new-permissions");
        box.annotate("greedy", "greedy", "jolm.dev/version: '>=1.0.0'");
        box.awaitThat(() -> waits("greedy", "greedy.v2.0.0"));

        CommandResult approval = box.launched(0, "approve greedy -n greedy --yes");

        assertThat(approval.out()).containsPattern("Permissions gained\n  ! .*secrets");
        assertThat(box.names(ClusterServiceVersion.TYPE, "greedy")).containsExactly("greedy.v2.0.0");
    }

    @Test
    void anUpgradeThatMissesItsDeadlineIsRolledBackAndReportedAsFailed() throws IOException {
        box.ok("install fragile --version 1.0.0 --on-failure rollback --upgrade-deadline 2s");

        CommandResult upgrade = box.launched(1, "upgrade fragile -n fragile --yes");

        assertThat(upgrade.err()).contains("error: fragile has failed", "fragile.v2.0.0");
        box.awaitThat(() -> box.names(ClusterServiceVersion.TYPE, "fragile").equals(List.of("fragile.v1.0.0")));
        assertThat(ReleaseHistory.abandoned(box.subscription("fragile", "fragile")))
                .hasSize(1);
    }

    @Test
    void aRollbackThatWouldLoseDataChangesNothing() {
        box.ok("install grown");
        box.run("rollback grown -n grown").assertRefused("no earlier release", "--to VERSION");
        ObjectNode thing = Bundles.things("grown").newObject("grown", "large");
        thing.putObject("spec").put("size", 9);
        box.kube.create(Bundles.things("grown"), thing);

        CommandResult rollback = SandboxProcess.expect(1, box.run("rollback grown -n grown --to 1.0.0 --yes"));

        assertThat(rollback.err()).contains("rejected, and nothing was changed", "size");
        assertThat(VersionPin.textOf(box.subscription("grown", "grown"))).isEmpty();
    }

    private boolean waits(String namespace, String release) {
        return box.kube.list(InstallPlan.TYPE, ListOptions.in(namespace)).stream()
                .map(plan -> InstallPlan.of(plan.json()))
                .anyMatch(plan -> plan.awaitsApproval()
                        && plan.spec().clusterServiceVersionNames().contains(release));
    }
}
