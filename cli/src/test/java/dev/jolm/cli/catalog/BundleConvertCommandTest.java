package dev.jolm.cli.catalog;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.engine.convert.ConvertedBundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleConvertCommandTest {
    private static final String CSV = """
            apiVersion: operators.coreos.com/v1alpha1
            kind: ClusterServiceVersion
            metadata: {name: app.v1.0.0}
            spec: {version: 1.0.0, minKubeVersion: 1.20, install: {strategy: deployment}}
            """;
    private static final String RBAC = """
            # Licensed to all.
            apiVersion: v1
            kind: ServiceAccount
            metadata: {name: app}
            ---
            kind: List
            items: [{apiVersion: rbac.authorization.k8s.io/v1beta1, kind: Role, metadata: {name: reader}}]
            """;
    private static final Map<String, String> UNTOUCHED = Map.of(
            "1.0.0/metadata/annotations.yaml", """
                    annotations:
                      operators.operatorframework.io.bundle.package.v1: app
                      operators.operatorframework.io.bundle.channels.v1: stable
                    """,
            "1.0.0/manifests/settings.yaml",
                    "\uFEFFapiVersion: v1 # as it was\r\nkind: ConfigMap\r\nmetadata: {name: settings}\r\n",
            "1.0.0/tests/template.yaml", "kind: {{ broken",
            ".keep", "");

    @TempDir
    Path folder;

    private Path source;
    private Path out;

    @BeforeEach
    void writePackage() throws IOException {
        source = folder.resolve("app");
        out = folder.resolve("new/app");
        write("1.0.0/manifests/csv.yaml", CSV);
        write("1.0.0/manifests/rbac.yaml", RBAC);
        for (Map.Entry<String, String> file : UNTOUCHED.entrySet()) {
            write(file.getKey(), file.getValue());
        }
    }

    @Test
    void keepsALicenceThatFollowsADocumentMarker() throws IOException {
        write("1.0.0/manifests/rbac.yaml", "---\n" + RBAC);

        assertThat(CommandResult.run("bundle", "convert", source, "--out", out).exit())
                .isZero();
        assertThat(Files.readString(out.resolve("1.0.0/manifests/rbac.yaml"))).startsWith("# Licensed to all.\n");
    }

    @Test
    void keepsTheLicenceOfAFileThatPowerShellSaved() throws IOException {
        Files.writeString(source.resolve("1.0.0/manifests/rbac.yaml"), "\uFEFF" + RBAC.replace("\n", "\r\n"), UTF_16LE);

        assertThat(CommandResult.run("bundle", "convert", source, "--out", out).exit())
                .isZero();
        assertThat(Files.readString(out.resolve("1.0.0/manifests/rbac.yaml"))).startsWith("# Licensed to all.\n");
    }

    @Test
    void rewritesOnlyWhatNeedsItAndSaysWhatItCannotMend() throws IOException {
        CommandResult result = CommandResult.run("bundle", "convert", source, "--out", out);

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.out())
                .contains(
                        "1.0.0/manifests/rbac.yaml",
                        "Role reader: rbac.authorization.k8s.io/v1beta1 became rbac.authorization.k8s.io/v1",
                        "OwnNamespace is assumed");
        assertThat(result.err()).contains("2 files converted", ConvertedBundle.CAUTION);
        UNTOUCHED.forEach((path, text) -> assertThat(out.resolve(path)).hasBinaryContent(text.getBytes(UTF_8)));
        assertThat(Files.readString(out.resolve("1.0.0/manifests/rbac.yaml")))
                .startsWith("# Licensed to all.\n")
                .contains("ServiceAccount")
                .doesNotContain("v1beta1", "jolm.dev");
        assertThat(Yaml.read(out.resolve("1.0.0/manifests/csv.yaml"))
                        .get(0)
                        .json()
                        .at("/spec/minKubeVersion")
                        .asText())
                .isEqualTo("1.20");
        assertThat(source.resolve("1.0.0/manifests/rbac.yaml")).hasContent(RBAC);
        assertThat(CommandResult.run("bundle", "convert", out, "--out", folder.resolve("again"), "-o", "json")
                        .json()
                        .get("files"))
                .isEmpty();
    }

    @Test
    void neverWritesOverOrIntoAnything() throws IOException {
        Path precious = Files.writeString(Files.createDirectories(out).resolve("notes"), "mine");

        CommandResult.run("bundle", "convert", source, "--out", out).assertRefused("is not empty");
        CommandResult.run("bundle", "convert", source, "--out", precious).assertRefused("is not a directory");
        CommandResult.run("bundle", "convert", source, "--out", source).assertRefused("is inside");
        CommandResult.run("bundle", "convert", source, "--out", source.resolve("copy"))
                .assertRefused("is inside");

        assertThat(precious).hasContent("mine");
        assertThat(source.resolve("copy")).doesNotExist();
    }

    @Test
    void writesNothingForASourceThatWillNotDo() throws IOException {
        CommandResult.run("bundle", "convert", source.resolve("1.0.0/metadata"), "--out", out)
                .assertRefused("contains no ClusterServiceVersion");
        write("1.0.0/manifests/broken.yaml", "kind: [");
        CommandResult.run("bundle", "convert", source, "--out", out).assertRefused("broken.yaml", "not valid YAML");
        Files.createSymbolicLink(source.resolve("link"), Files.writeString(folder.resolve("elsewhere"), "private"));
        CommandResult.run("bundle", "convert", source, "--out", out).assertRefused("is a symlink that points outside");

        assertThat(out).doesNotExist();
    }

    @Test
    void resolveNamesTheWayOutAndTakesIt() {
        CommandResult refused = CommandResult.run("resolve", source, "app", "--install-mode", "OwnNamespace");
        CommandResult converted = CommandResult.run(
                "resolve",
                source,
                "app",
                "--install-mode",
                "OwnNamespace",
                "--kube-version",
                "1.30",
                "--convert-removed-apis");

        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("declares no install mode", "--convert-removed-apis");
        assertThat(converted.exit()).as(converted.err()).isZero();
        assertThat(converted.err()).contains(ConvertedBundle.CAUTION).doesNotContain("would be rejected");
        assertThat(CommandResult.run("resolve", source, "app", "--kube-version", "1.22")
                        .err())
                .contains("would be rejected", "Kubernetes 1.22 removed rbac.authorization.k8s.io/v1beta1");
        assertThat(CommandResult.run("resolve", source, "app", "--kube-version", "1.21")
                        .err())
                .doesNotContain("would be rejected");
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(source.resolve(path).getParent());
        Files.writeString(source.resolve(path), text);
    }
}
