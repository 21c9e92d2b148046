package dev.jolm.client.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.engine.permission.PermissionDiff;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.ImageChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.engine.preview.ReleasePreview.Action;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubscriptionChangeGoalTest {
    private static final List<ReleasePreview> CHANGES = List.of(
            change(1, Action.Install, "db", "1"),
            change(1, Action.Install, "app", "2"),
            change(2, Action.Upgrade, "app", "3"));
    private static final ChangePreview SHOWN = preview(CHANGES, "Manual", "");

    @ParameterizedTest
    @CsvSource({
        "app.v2 db.v1, true, true",
        "app.v3, true, false",
        "app.v3@republished, false, false",
        "app.v2 db.v1@republished, false, false",
        "app.v2, false, false",
        "app.v2 db.v2, false, false",
        "app.v3 miner.v1, false, false",
        "app.v4, false, false"
    })
    void approvesOnlyPlansThatWereShown(String releases, boolean byUpgrade, boolean byInstall) {
        assertThat(SubscriptionChangeGoal.of(SHOWN, "app")
                        .approvable(plan(releases))
                        .isPresent())
                .isEqualTo(byUpgrade);
        assertThat(SubscriptionChangeGoal.firstStepOf(SHOWN)
                        .approvable(plan(releases))
                        .isPresent())
                .isEqualTo(byInstall);
    }

    @Test
    void approvesNoPlanThatWasShownToNeedNoApproval() {
        assertThat(SubscriptionChangeGoal.of(preview(CHANGES, "", ""), "app").approvable(plan("app.v3")))
                .isEmpty();
    }

    @Test
    void leadsToThePackagesLastRelease() {
        assertThat(SubscriptionChangeGoal.of(SHOWN, "app").release()).isEqualTo("app.v3");
    }

    @ParameterizedTest
    @CsvSource({"db.v1, true", "db.v1@republished, false", "app.v2 db.v1, false"})
    void knowsAPartOfAStep(String releases, boolean part) {
        assertThat(SubscriptionChangeGoal.of(SHOWN, "app").isPartOfStep(plan(releases)))
                .isEqualTo(part);
    }

    @Test
    void anInstallApprovesNoUpgradeOfAnotherOperator() {
        ChangePreview shown = preview(
                List.of(change(1, Action.Upgrade, "db", "2"), change(1, Action.Install, "app", "1")), "Manual", "");

        assertThat(SubscriptionChangeGoal.firstStepOf(shown).approvable(plan("app.v1 db.v2")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "app.v2 db.v1, '', true",
        "app.v2 db.v2, '', false",
        "db.v1, '', false",
        "app.v2 db.v1, get secrets, false"
    })
    void aBundlesInstallApprovesNoHeldPlanAndNoOtherUpgrade(String releases, String hold, boolean approved) {
        assertThat(SubscriptionChangeGoal.ofOwnRelease(preview(CHANGES, "Manual", hold), "app.v2")
                        .approvable(plan(releases))
                        .isPresent())
                .isEqualTo(approved);
    }

    /** Each release is a name, with {@code @} and its digest if that is not the one that previews show. */
    private static InstallPlan plan(String releases) {
        ObjectNode plan = Json.object();
        for (String release : releases.split(" ", -1)) {
            String[] parts = (release + "@shown").split("@", -1);
            var bundle = new BundleRef("olm/hub", "any", parts[0], "", parts[1]);
            plan.withArray("/status/plan")
                    .addObject()
                    .putObject("resource")
                    .put("kind", "ClusterServiceVersion")
                    .put(
                            "manifest",
                            Json.object()
                                    .set("release", Json.tree(new ResolvedRelease(bundle, "stable", "", "", false)))
                                    .toString());
        }
        return InstallPlan.of(plan);
    }

    private static ChangePreview preview(List<ReleasePreview> changes, String approvalReason, String newPermissions) {
        Map<Integer, Map<String, String>> steps = new TreeMap<>();
        changes.forEach(change ->
                steps.computeIfAbsent(change.step(), step -> new TreeMap<>()).put(change.release(), "shown"));
        List<InstallPlanPreview> plans = steps.entrySet().stream()
                .map(step -> new InstallPlanPreview(
                        step.getKey(),
                        "f" + step.getKey(),
                        step.getValue(),
                        "team",
                        approvalReason,
                        newPermissions,
                        List.of()))
                .toList();
        return new ChangePreview(
                "team",
                changes,
                plans,
                "",
                ImageChangePreview.NONE,
                List.of(),
                List.of(),
                new PermissionDiff(List.of(), List.of()),
                List.of(),
                List.of());
    }

    private static ReleasePreview change(int step, Action action, String name, String version) {
        return new ReleasePreview(
                step, action, name, name + ".v" + version, version, "", "", "stable", "olm/hub", false, null);
    }
}
