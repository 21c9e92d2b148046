package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ObservedAnnotations;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxProcessExtension.class)
class DeclaredStateIT {
    private final SandboxProcess box;

    DeclaredStateIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void patchesAndRewritesArePreviewedAppliedAndRemoved(@TempDir Path folder) throws IOException {
        Path patches = folder.resolve("patches.yaml");
        Files.writeString(patches, "- target: {name: tuned}\n  patch: 'spec: {replicas: 2}'\n");
        CommandResult install = box.launched(
                0,
                "install tuned --version 1.0.0 --approval manual --patches " + patches
                        + " --rewrite-image example.invalid=mirror.invalid");
        assertThat(install.out()).contains("+ mirror.invalid/tuned:1");
        assertThat(deployment("tuned")).contains("\"replicas\":2", "mirror.invalid/tuned:1");

        Files.writeString(patches, "- target: {name: other}\n  patch: 'spec: {replicas: 3}'\n");
        for (String command : List.of("install tuned", "upgrade tuned -n tuned --yes")) {
            assertThat(SandboxProcess.expect(1, box.run(command + " --patches " + patches))
                            .err())
                    .contains("InvalidPatch", "matches no Deployment");
        }

        Files.writeString(patches, "- target: {name: tuned}\n  patch: 'spec: {replicas: 3}'\n");
        assertThat(box.ok("upgrade tuned -n tuned --to 1.0.0 --yes --patches " + patches)
                        .out())
                .contains("-  replicas: 2", "+  replicas: 3");
        assertThat(deployment("tuned")).contains("\"replicas\":3");

        assertThat(box.ok("upgrade tuned -n tuned --no-image-rewrites --yes").out())
                .contains("+ example.invalid/tuned:2", "- mirror.invalid/tuned:1");
        assertThat(deployment("tuned")).contains("\"replicas\":3", "example.invalid/tuned:2");

        Files.writeString(patches, "- target: {name: tuned}\n  patch: 'spec: {replicas: 4}'\n");
        box.ok("rollback tuned -n tuned --yes --patches " + patches);
        assertThat(deployment("tuned")).contains("\"replicas\":4", "example.invalid/tuned:1");

        box.run("install tuned --rewrite-image mirror.invalid").assertRefused("PREFIX=REPLACEMENT");
        box.run("install tuned --patches " + folder.resolve("absent")).assertRefused("cannot read");
    }

    @Test
    void theGuidesHealthChecksPassOnlyWhileWhatGitAskedForRuns() throws Exception {
        var checks = new GitOpsHealthChecks();
        box.ok("install synced --version 1.0.0 --approval manual");
        ObjectNode running = awaitReason("Succeeded");
        assertHealth(checks, running, "Healthy");
        assertHealth(checks, running.deepCopy().without("status"), "Progressing");

        // The response to an edit has the status from before it.
        assertHealth(checks, edit("metadata: {annotations: {jolm.dev/version: 3.0.0}}"), "Progressing");
        assertHealth(checks, awaitReason("OutsidePin"), "Suspended");
        CommandResult list = box.ok("list -n synced");
        assertThat(list.out() + list.err()).contains("Degraded (OutsidePin)", "jolm approve synced");
        assertThat(box.launched(0, "show synced.v1.0.0").out()).startsWith("synced 1.0.0");

        box.ok("approve synced -n synced --yes");
        assertHealth(checks, awaitReason("OutsidePin"), "Suspended");
        box.ok("approve synced -n synced --yes");
        assertHealth(checks, awaitReason("Succeeded"), "Healthy");

        assertHealth(checks, edit("metadata: {annotations: {jolm.dev/patches: nonsense}}"), "Progressing");
        assertHealth(checks, awaitReason("InvalidPatch"), "Degraded");
        assertHealth(
                checks,
                edit("metadata: {annotations: {jolm.dev/patches: null, jolm.dev/version: null}}"),
                "Progressing");
        assertHealth(checks, awaitReason("Succeeded"), "Healthy");

        assertHealth(checks, edit("spec: {config: {env: [{name: LEVEL, value: debug}]}}"), "Progressing");
        assertHealth(checks, awaitReason("Succeeded"), "Healthy");
        assertThat(deployment("synced")).contains("LEVEL");
    }

    @Test
    void aReleaseThatTheCatalogHasDroppedCanStillBeRolledBackTo() throws IOException {
        try (var catalog = new MutableTestCatalog(box, "trimmed")) {
            catalog.publish(Bundles.Draft::plain, Bundles.Draft::plain);
            box.ok("install trimmed -n trimmed --version 1.0.0");
            box.ok("upgrade trimmed -n trimmed --to 2.0.0 --yes");

            catalog.publish(Bundles.Draft::prune, Bundles.Draft::plain);

            assertThat(box.launched(0, "rollback trimmed -n trimmed --yes").err())
                    .contains("trimmed.v1.0.0 is running");

            catalog.publishOne("successor");
            box.awaitThat(() ->
                    box.subscription("trimmed", "trimmed").status().toString().contains("NotInCatalog"));
            assertThat(box.ok("list --outdated -n trimmed").out()).isEmpty();
        }
    }

    @Test
    void blockedRepairIsShownAndIsNotHealthy() throws Exception {
        box.ok("install unmended --target-namespaces unmended");
        ObjectNode account = BuiltInTypes.SERVICE_ACCOUNT.newObject("unmended", "powerless");
        box.kube.create(BuiltInTypes.SERVICE_ACCOUNT, account);
        var group = new ObjectKey(
                "unmended", box.names(OperatorGroup.TYPE, "unmended").get(0));
        box.kube.patch(OperatorGroup.TYPE, group, Yaml.object("spec: {serviceAccountName: powerless}"));
        box.awaitThat(() -> !box.kube
                .get(OperatorGroup.TYPE, group)
                .orElseThrow()
                .text("/status/serviceAccountRef/name")
                .isEmpty());

        box.names(BuiltInTypes.ROLE_BINDING, "unmended")
                .forEach(name -> box.kube.delete(BuiltInTypes.ROLE_BINDING, new ObjectKey("unmended", name)));
        box.awaitThat(() -> box.subscription("unmended", "unmended")
                .condition(SubscriptionConditionType.SelfHealingBlocked)
                .isPresent());

        assertThat(box.launched(0, "list -n unmended").out()).contains("SelfHealingBlocked)");
        assertThat(box.launched(1, "why unmended -n unmended").out()).containsOnlyOnce("cannot be restored");
        assertThat(box.ok("show unmended").out()).containsPattern("Repair: .*cannot be restored");
        JsonNode blocked = box.subscription("unmended", "unmended").json();
        assertHealth(new GitOpsHealthChecks(), blocked, "Degraded");
    }

    private static void assertHealth(GitOpsHealthChecks checks, JsonNode subscription, String expected)
            throws Exception {
        assertThat(checks.inArgoCd(subscription)).as("%s", subscription).isEqualTo(expected);
        assertThat(checks.passesInFlux(subscription)).as("%s", subscription).isEqualTo(expected.equals("Healthy"));
    }

    private ObjectNode edit(String patch) {
        return box.kube
                .patch(Subscription.TYPE, new ObjectKey("synced", "synced"), Yaml.object(patch))
                .json();
    }

    /** A status that is current, and whose InstallPlan, if any, is waiting for approval. */
    private ObjectNode awaitReason(String reason) {
        var seen = new AtomicReference<Subscription>();
        box.awaitThat(() -> {
            Subscription now = box.subscription("synced", "synced");
            seen.set(now);
            return ObservedAnnotations.areCurrent(now)
                    && now.condition(SubscriptionConditionType.Ready)
                            .filter(ready ->
                                    ready.reason().equals(reason) && ready.observedGeneration() == now.generation())
                            .isPresent()
                    && now.condition(SubscriptionConditionType.InstallPlanPending)
                                    .isPresent()
                            == reason.equals("OutsidePin");
        });
        // An InstallPlan gets its own status after the Subscription's.
        box.awaitThat(() -> !reason.equals("OutsidePin")
                || box.kube.list(InstallPlan.TYPE, ListOptions.in("synced")).stream()
                        .anyMatch(plan -> InstallPlan.of(plan.json()).isIn(InstallPlanPhase.RequiresApproval)));
        return seen.get().json();
    }

    private String deployment(String name) {
        return box.kube
                .get(BuiltInTypes.DEPLOYMENT, new ObjectKey(name, name))
                .orElseThrow()
                .json()
                .path("spec")
                .toString();
    }
}
