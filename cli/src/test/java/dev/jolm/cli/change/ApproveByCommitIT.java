package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.client.AccessReviewer;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxProcessExtension.class)
class ApproveByCommitIT {
    private static final String NAME = "committed";

    private final SandboxProcess box;

    ApproveByCommitIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void theAnnotationApprovesOnlyItsFingerprintAndHistoryNamesEachApprover() throws IOException {
        box.ok("install committed --version 1.0.0 --approval manual");
        box.annotate(NAME, NAME, "jolm.dev/version: null, jolm.dev/approve: " + "a".repeat(40));
        awaitReadyMessage("jolm.dev/approve does not list its fingerprint");

        JsonNode review =
                box.launched(0, "approve -n committed --dry-run -o json").json();
        ObjectNode manifest = (ObjectNode) review.at("/manifests/0");
        assertThat(new KubeObject(manifest).annotation("jolm.dev/approve"))
                .contains(review.at("/preview/fingerprint").asText());
        box.kube.apply(Subscription.TYPE, manifest, "kustomize-controller");
        awaitReadyMessage("committed.v2.0.0 is running; the InstallPlan for committed.v3.0.0 awaits approval");

        ObjectKey plan = new ObjectKey(NAME, box.subscription(NAME, NAME).text("/status/installPlanRef/name"));
        box.awaitThat(() -> rejectsAnotherName(plan));
        box.kube.patch(InstallPlan.TYPE, plan, Yaml.object("spec: {approved: true}"));
        awaitReadyMessage("committed.v3.0.0 is running; the InstallPlan for committed.v4.0.0 awaits approval");

        String user = "user " + new AccessReviewer(box.kube).user().orElseThrow();
        assertThat(ReleaseHistory.of(box.subscription(NAME, NAME)).releases())
                .allSatisfy(entry ->
                        assertThat(KubeTimeFormat.parse(entry.approvedAt())).isPresent())
                .extracting(ReleaseHistoryEntry::approvedBy)
                .containsExactly("field manager jolm", "jolm.dev/approve from kustomize-controller", user);
        assertThat(box.ok("show committed -n committed").out()).contains("APPROVED BY", user);
    }

    @Test
    void removingTheAnnotationWithdrawsTheApprovalOfAPlanThatHasNotStarted() {
        String name = "reverted";
        try (var catalog = new MutableTestCatalog(box, name)) {
            catalog.publish(Bundles.Draft::invalid);
            box.kube.create(OperatorGroup.TYPE, OperatorGroup.TYPE.newObject(name, name));
            box.kube.create(
                    Subscription.TYPE,
                    Subscription.TYPE
                            .newObject(name, name)
                            .set(
                                    "spec",
                                    Yaml.object(
                                            "{name: reverted, source: reverted, sourceNamespace: reverted, installPlanApproval: Manual}")));
            box.awaitThat(() -> plans(name).anyMatch(InstallPlan::awaitsApproval));
            String fingerprint = plans(name)
                    .findFirst()
                    .orElseThrow()
                    .annotation(InstallPlanFingerprint.ANNOTATION)
                    .orElseThrow();

            box.annotate(name, name, "jolm.dev/approve: '" + fingerprint + "'");
            box.awaitThat(() -> plans(name).anyMatch(plan -> plan.isIn(InstallPlanPhase.Failed)));
            box.annotate(name, name, "jolm.dev/approve: null");

            box.awaitThat(() -> plans(name).anyMatch(InstallPlan::awaitsApproval));
            box.kube.delete(Subscription.TYPE, new ObjectKey(name, name));
        }
    }

    private Stream<InstallPlan> plans(String namespace) {
        return box.kube.list(InstallPlan.TYPE, ListOptions.in(namespace)).stream()
                .map(plan -> InstallPlan.of(plan.json()));
    }

    private boolean rejectsAnotherName(ObjectKey plan) {
        try {
            box.kube
                    .dryRun()
                    .patch(
                            InstallPlan.TYPE,
                            plan,
                            Yaml.object(
                                    "{metadata: {annotations: {jolm.dev/approved-by: alice}}, spec: {approved: true}}"));
            return false;
        } catch (ApiException e) {
            return e.isForbidden() && e.getMessage().contains("must name the user who sets spec.approved");
        }
    }

    private void awaitReadyMessage(String text) {
        box.awaitThat(() -> box.subscription(NAME, NAME)
                .rawCondition("Ready")
                .path("message")
                .asText()
                .contains(text));
    }
}
