package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.cli.change.Bundles.Draft;
import dev.jolm.kube.ListOptions;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxProcessExtension.class)
class InstallCommandIT {
    private final SandboxProcess box;

    InstallCommandIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void aDryRunWritesNothingAndASecondRunIsHarmless() {
        CommandResult manifests = box.ok("install twice --target-namespaces twice-served --dry-run=client -o yaml");
        assertThat(Yaml.read(manifests.out(), "manifests"))
                .map(document -> new KubeObject((ObjectNode) document.json()).describe())
                .containsExactly(
                        "Namespace twice",
                        "Namespace twice-served",
                        "OperatorGroup twice/twice",
                        "Subscription twice/twice");
        assertThat(box.names(BuiltInTypes.NAMESPACE, "")).doesNotContain("twice");

        assertThat(box.ok("install twice --target-namespaces twice-served -o json")
                        .json()
                        .at("/operators/0/phase")
                        .asText())
                .isEqualTo("Succeeded");
        JsonNode again = box.ok("install twice -o json").json();

        assertThat(again.path("result").asText()).isEqualTo("Succeeded");
        assertThat(again.path("edits")).isEmpty();
        assertThat(box.names(OperatorGroup.TYPE, "twice")).hasSize(1);
        box.run("install twice --version 2.0.0").assertRefused("already", "jolm upgrade twice -n twice");
        box.run("install db -n twice -A")
                .assertRefused("OperatorGroup twice/twice targets twice-served, not all namespaces");
    }

    @Test
    void aPackageWhoseNameIsNoObjectNameInstallsAndUninstalls() {
        box.ok("install Capital --target-namespaces capital");
        assertThat(box.ok("why Capital -n capital").out()).contains("capital.v1.0.0");

        box.ok("uninstall Capital -n capital --yes");
        assertThat(box.names(Subscription.TYPE, "capital")).isEmpty();
    }

    @Test
    void theNamespaceAndTheGroupFitThePackage() {
        box.run("install local -n operators")
                .assertRefused("targets all namespaces", "only the install modes OwnNamespace");
        box.run("install locla").assertRefused("did you mean local?");
        box.run("install local --version 7").assertRefused("no version 7", "has 1.0.0");

        box.ok("install local");

        assertThat(box.kube.list(OperatorGroup.TYPE, ListOptions.in("local-system")))
                .map(group -> OperatorGroup.of(group.json()).spec().targetNamespaces())
                .containsExactly(List.of("local-system"));
    }

    @Test
    void aFailedInstallIsExplainedAndCanBeUninstalled() throws IOException {
        var deployment = new ObjectKey("dud", "dud");
        try (JolmProcess install = box.launch("install dud")) {
            install.awaitThat(() -> install.err().contains("dud.v1.0.0: Installing"));
            CommandResult stopped = install.stop("INT");
            assertThat(stopped.exit()).isEqualTo(130);
            assertThat(stopped.err()).contains("The manager continues", "jolm why dud -n dud");
        }
        assertThat(SandboxProcess.expect(1, box.run("install dud --timeout 1s")).err())
                .contains("not ready in time");

        KubeObject live = box.kube.get(BuiltInTypes.DEPLOYMENT, deployment).orElseThrow();
        box.kube.editStatus(BuiltInTypes.DEPLOYMENT, deployment, any -> Yaml.object("""
                observedGeneration: %d
                conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]
                """.formatted(live.generation())));
        assertThat(SandboxProcess.expect(1, box.run("install dud")).err())
                .contains("dud/dud is not healthy", "Cause: ", "error: dud has failed");

        box.ok("uninstall dud -n dud --yes");
        assertThat(box.names(ClusterServiceVersion.TYPE, "dud")).isEmpty();
    }

    @Test
    void aMendedBundleTakesOverFromOneThatDoesNotRunAndANewerOneFromThat(LocalRegistry registry, @TempDir Path folder)
            throws IOException {
        String install = "install " + folder + " --registry " + registry.address() + "/loop -n loop";
        var broken = new Draft("loop", 1);
        broken.broken();
        broken.write(folder);
        SandboxProcess.expect(1, box.run(install + " --timeout 3s"));
        box.awaitThat(() -> !box.names(BuiltInTypes.DEPLOYMENT, "loop").isEmpty());

        new Draft("loop", 1).write(folder);
        assertThat(box.ok(install).err()).contains("Succeeded: loop.v1.0.0-");
        assertThat(box.ok(install + " -o json").json().path("edits")).isEmpty();

        new Draft("loop", 3).write(folder);
        box.ok(install);
        assertThat(box.names(ClusterServiceVersion.TYPE, "loop")).containsExactly("loop.v3.0.0");
        assertThat(box.names(CatalogSource.TYPE, "loop")).hasSize(1);
    }
}
