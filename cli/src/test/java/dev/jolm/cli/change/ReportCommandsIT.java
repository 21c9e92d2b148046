package dev.jolm.cli.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.client.AccessReviewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxProcessExtension.class)
class ReportCommandsIT {
    @Test
    void anOperatorBlocksKubernetesUntilItIsUpgradedAndTheInventoryFollowsIt(SandboxProcess box) throws IOException {
        box.ok("install audited -n audited --target-namespaces audited --version 1.0.0");
        box.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: extra, namespace: audited},
                 rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create]}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: extra, namespace: audited},
                 roleRef: {kind: Role, name: extra}, subjects: [{kind: User, name: "system:serviceaccount:audited:audited"}, {kind: User, name: bystander}]}
                """);

        assertThat(box.launched(1, "blockers --kube-version 1.34").out())
                .containsPattern("audited +1.0.0 +yes .* up to 1.33");
        assertThat(box.ok("blockers -n audited --kube-version 1.33").out()).contains("1 checked");
        box.run("blockers -n audted").assertRefused("namespace audted does not exist");
        box.run("blockers --kube-version next").assertRefused("--kube-version", "1.35");
        assertThat(box.launched(0, "inventory").out())
                .containsPattern("audited +1.0.0 .*dangerous +example.invalid/audited:1");

        box.ok("upgrade audited -n audited --to 2.0.0 --yes");

        assertThat(box.ok("blockers -n audited -o json").json().path("blocked").asBoolean(true))
                .isFalse();
        JsonNode entry = box.ok("inventory -n audited -o json").json().at("/operators/0");
        assertThat(Json.texts(entry.path("images"))).containsExactly("example.invalid/audited:2");
        assertThat(entry.path("permissions").toString())
                .contains("secrets", "pods/exec")
                .doesNotContain("bystander");
    }

    @Test
    void theInstallerRolesAreEnoughToInstallAndUpgradeAndReachNoOneElsesObjects(SandboxProcess box) throws IOException {
        box.run("installer-roles confined -n confined").assertRefused("has no OperatorGroup");
        box.apply("""
                {apiVersion: v1, kind: Namespace, metadata: {name: confined}}
                ---
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: installer, namespace: confined}}
                ---
                {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: own, namespace: confined},
                 spec: {targetNamespaces: [confined], serviceAccountName: installer}}
                """);
        String install = "install confined -n confined --version 1.0.0";
        String upgrade = "upgrade confined -n confined --to 2.0.0 --yes";

        grant(box, "--version 1.0.0", install);
        assertThat(SandboxProcess.expect(1, box.run(upgrade)).err()).contains("secrets");
        grant(box, "--version 2.0.0 --add-edge", upgrade);

        var installer = new AccessReviewer(box.kube.as(new ObjectKey("confined", "installer")));
        assertThat(List.of(BuiltInTypes.CLUSTER_ROLE_BINDING, BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.CRD))
                .noneMatch(type -> installer.isAllowed("patch", type, ""));
        assertThat(installer.isAllowed("patch", BuiltInTypes.DEPLOYMENT, "confined"))
                .isTrue();
        box.ok("uninstall confined -n confined --yes");
    }

    @Test
    void anExportInstallsTheSameReleaseAgainThoughTheChannelHasANewerOne(SandboxProcess box) throws IOException {
        box.ok("install exported -n exported --target-namespaces exported --version 1.0.0 --approval Manual");
        box.annotate("exported", "exported", "jolm.dev/version: 2.0.0");
        CommandResult moving = box.ok("export -n exported");
        assertThat(moving.out()).contains("jolm.dev/version: 1.0.0");
        assertThat(moving.err()).contains("and not 2.0.0");
        box.annotate("exported", "exported", "jolm.dev/version: null");
        String manifests = box.launched(0, "export -n exported").out();
        assertThat(manifests).doesNotContain("uid", "status:", "olm.providedAPIs");
        box.ok("uninstall exported -n exported --yes");

        box.apply(manifests);

        box.awaitThat(() ->
                !box.subscription("exported", "exported").status().currentCSV().isEmpty());
        assertThat(box.subscription("exported", "exported").status().currentCSV())
                .isEqualTo("exported.v1.0.0");
    }

    @Test
    void theSupportArchiveHasTheObjectsButNoSecretValue(SandboxProcess box, @TempDir Path folder) throws IOException {
        box.ok("install leaky -n leaky --target-namespaces leaky");
        box.apply("""
                {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: leaky}, stringData: {password: canary-in-secret}}
                ---
                {apiVersion: v1, kind: Event, metadata: {name: crash, namespace: leaky},
                 involvedObject: {kind: Pod, namespace: leaky, name: leaky}, message: cannot log in with canary-in-secret}
                """);
        box.kube.patch(
                Subscription.TYPE,
                new ObjectKey("leaky", "leaky"),
                Yaml.object("spec: {config: {env: [{name: TOKEN, value: canary-in-env}]}}"));
        box.awaitThat(() -> box.kube
                .get(BuiltInTypes.DEPLOYMENT, new ObjectKey("leaky", "leaky"))
                .toString()
                .contains("canary-in-env"));
        box.annotate(
                "leaky",
                "leaky",
                "jolm.dev/patches: '[{target: {kind: Deployment}, patch: [{op: add, path: /spec/template/spec/containers/0/env/-, value: {name: KEY, value: canary-in-patch}}]}]'");
        box.awaitThat(() -> box.kube
                        .get(BuiltInTypes.DEPLOYMENT, new ObjectKey("leaky", "leaky"))
                        .toString()
                        .contains("canary-in-patch")
                && box.subscription("leaky", "leaky").status().toString().contains("canary-in-patch"));
        Path archive = folder.resolve("support.zip");

        box.launched(0, "support-archive --out " + archive);

        Map<String, String> files = unzip(archive);
        assertThat(files)
                .containsKeys(
                        "why.yaml",
                        "namespaces/leaky/subscriptions/leaky.yaml",
                        "cluster/customresourcedefinitions/things.leaky.example.com.yaml");
        assertThat(files.get("namespaces/leaky/events/crash.yaml")).contains("cannot log in with REDACTED");
        assertThat(files.get("namespaces/leaky/deployments/leaky.yaml")).contains("TOKEN");
        assertThat(files.keySet()).noneMatch(name -> files.get(name).contains("canary"));
        box.run("support-archive --out " + archive).assertRefused("already exists");

        Path viewer = box.kubeconfigFor(new ObjectKey("leaky", "viewer"), "view", folder);
        Path limited = folder.resolve("limited.zip");
        box.awaitThat(
                () -> CommandResult.run("list", "--kubeconfig", viewer).out().contains("leaky"));
        assertThat(CommandResult.run("support-archive", "-n", "leaky", "--out", limited, "--kubeconfig", viewer)
                        .err())
                .contains("left out what operators have printed");
        assertThat(unzip(limited).get("namespaces/leaky/events/crash.yaml")).contains("message: REDACTED");
    }

    private static Map<String, String> unzip(Path archive) throws IOException {
        Map<String, String> files = new HashMap<>();
        try (var zip = new ZipInputStream(Files.newInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
            }
        }
        return files;
    }

    /** Waits for the API server's authorizer, which sees new roles a moment later. */
    private static void grant(SandboxProcess box, String flags, String command) throws IOException {
        box.apply(
                box.launched(0, "installer-roles confined -n confined " + flags).out());
        box.awaitThat(() -> box.run(command + " --dry-run").exit() == 0);
        box.ok(command);
    }
}
