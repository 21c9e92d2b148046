package dev.jolm.manager.v0.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.subscription.HistoryEntryConverter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreviewMismatchApprovalCheckTest {
    private final ObjectNode subscription = Yaml.object(
            "{metadata: {name: app, namespace: a, uid: u, annotations: {jolm.dev/reviewed: 'one,two,three'}}, spec: {name: app}}");
    private PreviewMismatchApprovalCheck reviews = new PreviewMismatchApprovalCheck(List.of());

    @Test
    void aReviewEndsWithItsLastPlan() {
        assertThat(run("two", release("v2", "v1", false)).held()).isFalse();
        assertThat(isFinished()).isFalse();

        assertThat(run("three", release("v3", "v2", false)).held()).isFalse();
        assertThat(isFinished()).isTrue();
    }

    @Test
    void itEndsWhenSomeoneRollsBackToAReleaseThatItLists() {
        run("two", release("v2", "v1", false));
        run("one", release("v1", "v2", true));

        assertThat(isFinished()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "unlisted"})
    void itOutlastsAnAutomaticRollbackAndARetry(String fingerprint) {
        run("two", release("v2", "v1", false));
        ObjectNode failed = ClusterServiceVersion.TYPE.newObject("a", "v2");
        var history = new ReleaseHistory(List.of(HistoryEntryConverter.newEntry(ClusterServiceVersion.of(failed), "")
                .abandonedAt("2026-01-01T00:00:00Z", "", "Failed")));
        subscription
                .withArray("/status/conditions")
                .add(Json.tree(history.condition().orElseThrow()));

        assertThat(run(fingerprint, release("v1", "v2", true)).held()).isFalse();
        subscription.withObject("/metadata/annotations").put(UpgradeAnnotations.RETRY, "1");

        assertThat(run("republished", release("v2", "v1", false)).held()).isTrue();
    }

    private boolean isFinished() {
        return reviews.isFinished(Subscription.of(subscription));
    }

    private PreviewMismatchApprovalCheck.Verdict run(String fingerprint, ResolvedRelease release) {
        List<Subscription> members = List.of(Subscription.of(subscription));
        PreviewMismatchApprovalCheck.Verdict verdict = reviews.evaluate(fingerprint, List.of(release), members);
        ObjectNode plan = InstallPlanBuilder.plan(
                new ManualApprovalDecision(members, Optional.empty(), Optional.empty(), verdict), List.of(release), 0);
        plan.withArray("/status/plan")
                .addObject()
                .putObject("resource")
                .put("kind", "ClusterServiceVersion")
                .put(
                        "manifest",
                        Json.object().set("release", Json.tree(release)).toString());
        reviews = reviews.after(InstallPlan.of(plan));
        return verdict;
    }

    private static ResolvedRelease release(String name, String replaces, boolean rollback) {
        return new ResolvedRelease(
                new BundleRef("olm/apps", "app", name, "", ""), "stable", replaces, "", false, rollback);
    }
}
