package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jolm.api.Json;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jolm bundle create}. Tests that need helm or kubectl are skipped without them. */
class BundleCreateIT {
    private static final Path CHART = JolmProcess.ROOT.resolve("cli/src/test/resources/widget-chart");
    private static final String CSV = "manifests/widgets.clusterserviceversion.yaml";
    private static final String DEPLOYMENT = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: widgets}
            spec:
              selector: {matchLabels: {app: widgets}}
              template:
                metadata: {labels: {app: widgets}}
                spec: {containers: [{name: manager, image: "registry.example.com/widgets:1"}]}
            """;
    private static final String SETTINGS = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}";

    @TempDir
    Path temp;

    Path source;
    Path out;

    @BeforeEach
    void writeTheSource() throws IOException {
        out = temp.resolve("bundle");
        source = Files.createDirectories(temp.resolve("deploy/crds")).getParent();
        Files.writeString(source.resolve("operator.yaml"), DEPLOYMENT);
        Files.copy(CHART.resolve("crds/gadgets.yaml"), source.resolve("crds/gadgets.yaml"));
    }

    @Test
    void twoReleasesOfAChartInstallAndUpgrade() throws IOException {
        assumeTrue(has("helm"));
        Path first = temp.resolve("widgets/1.0.0");
        Path second = temp.resolve("widgets/1.1.0");

        CommandResult created = JolmProcess.run(
                "bundle", "create", CHART, "--package", "widgets", "--version", "1.0.0", "--out", first);
        CommandResult next = create(CHART, "1.1.0", second, "--previous", first, "--set", "tag=1.1.0", "-o", "json");
        CommandResult tried = JolmProcess.run("try", temp.resolve("widgets"), "--from", "1.0.0");

        assertThat(created.exit()).as(created.err()).isZero();
        assertThat(created.out()).contains("Wrote widgets.v1.0.0", "AllNamespaces");
        assertThat(created.err())
                .contains("Secret/widgets-tls is replaced", "checksum/webhook", "spec.icon", "0 errors, 0 warnings")
                .doesNotContain("warning:");
        assertThat(files(first).toString())
                .doesNotContain("widgets-system", "widgets-tls", "caBundle")
                .contains(
                        "--lease=$(OPERATOR_POD_NAMESPACE)/widgets",
                        "path: server-key.pem",
                        "minKubeVersion: 1.25.0",
                        "Runs widgets.",
                        "\"small\"");
        assertThat(next.json().path("replaces").asText()).isEqualTo("widgets.v1.0.0");
        assertThat(Json.texts(next.json().path("relatedImages")))
                .containsExactly("registry.example.com/widgets:1.1.0", "registry.example.com/worker:1.1.0");
        assertThat(tried.exit()).as(tried.err()).isZero();
        assertThat(tried.out()).containsPattern("widgets.v1.1.0 +Succeeded");
    }

    @Test
    void aPackagedChartGivesTheSameBundleAsItsFolder() throws Exception {
        assumeTrue(has("helm"));
        assertThat(new ProcessBuilder("helm", "package", CHART.toString(), "-d", temp.toString())
                        .start()
                        .waitFor())
                .isZero();

        assertThat(create(CHART, "1.0.0", out).exit()).isZero();
        assertThat(create(temp.resolve("widgets-1.0.0.tgz"), "1.0.0", temp.resolve("again"))
                        .exit())
                .isZero();
        assertThat(files(temp.resolve("again"))).isEqualTo(files(out));
    }

    @Test
    void neverPublishesAGeneratedPassword() throws IOException {
        assumeTrue(has("helm"));
        Path values = Files.writeString(temp.resolve("values.yaml"), "{password: true, migrate: true}");

        CommandResult plain = create(CHART, "1.0.0", out, "-f", values);
        CommandResult kept =
                create(CHART, "1.0.0", out, "-f", values, "--omit", "job", "--keep", "Secret/widgets-admin");

        assertThat(plain.exit()).isEqualTo(1);
        assertThat(plain.err())
                .contains(
                        "error: Secret/widgets-admin holds data (password)",
                        "error: Job/widgets-migrate is a Helm hook");
        assertThat(kept.exit()).isEqualTo(1);
        assertThat(kept.err()).contains("error: Secret/widgets-admin gets a new stringData.password each time");
        assertThat(out).doesNotExist();
        assertThat(create(CHART, "1.0.0", out, "-f", values, "--omit", "Job,Secret/*-admin")
                        .exit())
                .isZero();
    }

    @Test
    void passesOnHelmsError() {
        assumeTrue(has("helm"));

        create(CHART, "1.0.0", out, "-f", temp.resolve("absent.yaml"))
                .assertRefused("helm template failed", "absent.yaml");
    }

    @Test
    void rendersAKustomizationWithItsCsvBase() throws IOException {
        assumeTrue(has("kustomize") || has("kubectl"));
        Files.writeString(source.resolve("base.yaml"), """
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: widgets.v0.0.0, annotations: {alm-examples: "[]"}}
                spec: {displayName: Fine Widgets, version: 0.0.0, install: {strategy: "", spec: {deployments: null}}}
                """);
        Files.writeString(source.resolve("kustomization.yaml"), """
                resources: [operator.yaml, crds/gadgets.yaml, base.yaml]
                images: [{name: registry.example.com/widgets, newTag: "7"}]
                """);

        CommandResult result = create(source, "1.0.0", out);

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(out.resolve(CSV))
                .content()
                .contains("widgets:7", "Fine Widgets", "name: widgets.v1.0.0")
                .doesNotContain("replaces");
    }

    @Test
    void readsStandardInputLikeAFolder() throws Exception {
        var piped = new ProcessBuilder(
                        JolmProcess.ROOT.resolve("jolm").toString(),
                        "bundle",
                        "create",
                        "-",
                        source.resolve("crds").toString(),
                        "--package",
                        "widgets",
                        "--version",
                        "v1.0.0",
                        "--out",
                        temp.resolve("piped").toString())
                .redirectInput(source.resolve("operator.yaml").toFile());
        piped.environment().put("JOLM_NO_BUILD", "1");

        assertThat(piped.start().waitFor()).isZero();
        assertThat(create(source, "1.0.0", out).exit()).isZero();
        assertThat(files(temp.resolve("piped"))).isEqualTo(files(out));
    }

    @Test
    void regeneratesAroundWhatWasWrittenByHand() throws IOException {
        Path settings = Files.writeString(source.resolve("settings.yaml"), SETTINGS.formatted("old"));
        create(
                source,
                "1.0.0",
                out,
                "--channel",
                "fast,stable",
                "--default-channel",
                "stable",
                "--install-mode",
                "OwnNamespace,AllNamespaces");
        Files.writeString(
                out.resolve(CSV),
                Files.readString(out.resolve(CSV))
                        .replace("displayName: widgets", "displayName: Fine Widgets\n  minKubeVersion: 1.30.0"));
        Files.writeString(out.resolve("manifests/mine.yaml"), SETTINGS.formatted("mine"));
        Files.writeString(
                out.resolve("metadata/properties.yaml"), "properties: [{type: example.com/tier, value: gold}]");
        Files.writeString(settings, SETTINGS.formatted("new"));

        CommandResult result = create(source, "1.1.0", out, "--skips", "1.0.1", "--skip-range", "<1.0.0");
        Map<String, String> second = files(out);
        create(source, "1.1.0", out);
        create(source, "1.2.0", temp.resolve("third"), "--previous", out);

        assertThat(result.out()).contains("for OwnNamespace, AllNamespaces. It replaces widgets.v1.0.0.");
        assertThat(second)
                .containsKeys("manifests/new.configmap.yaml", "manifests/mine.yaml")
                .doesNotContainKey("manifests/old.configmap.yaml");
        assertThat(second.get(CSV))
                .contains("Fine Widgets", "minKubeVersion: 1.30.0", "- widgets.v1.0.1", "olm.skipRange: <1.0.0");
        assertThat(second.get("metadata/annotations.yaml")).contains("channels.v1: fast,stable", "default.v1: stable");
        assertThat(files(out)).isEqualTo(second);
        assertThat(files(temp.resolve("third")))
                .containsOnlyKeys(second.keySet())
                .containsEntry("metadata/annotations.yaml", second.get("metadata/annotations.yaml"));
        assertThat(temp.resolve("third").resolve(CSV)).content().contains("Fine Widgets", "replaces: widgets.v1.1.0");
        assertThat(create(source, "1.1.0", out, "--replaces", "0.9.0").out()).contains("It replaces widgets.v0.9.0");
        assertThat(create(source, "1.1.0", out, "--replaces", "").out()).doesNotContain("replaces");
    }

    @Test
    void theNextReleaseKeepsTheScorecardTests() throws IOException {
        create(source, "1.0.0", out);
        Files.writeString(
                Files.createDirectories(out.resolve("tests/scorecard")).resolve("config.yaml"), "stages: []");

        create(source, "1.1.0", temp.resolve("next"), "--previous", out);

        assertThat(temp.resolve("next/tests/scorecard/config.yaml")).hasContent("stages: []");
    }

    @Test
    void aFileOfThePreviousReleaseIsNotHalfForgotten() throws IOException {
        create(source, "1.0.0", out);
        Files.writeString(
                out.resolve("manifests/mine.yaml"),
                "---\n" + SETTINGS.formatted("moved") + "\n---\n" + SETTINGS.formatted("mine"));
        Files.writeString(source.resolve("settings.yaml"), SETTINGS.formatted("moved"));

        CommandResult next = create(source, "1.1.0", temp.resolve("next"), "--previous", out);

        assertThat(next.err())
                .contains("warning: ", "mine.yaml", "ConfigMap mine")
                .doesNotContain("ConfigMap moved");
    }

    @Test
    void failsIfTheBundleDoesNotPassTheCheck() throws IOException {
        Files.writeString(source.resolve("operator.yaml"), DEPLOYMENT.replace("widgets:1", "Widgets:1"));

        CommandResult result = create(source, "1.0.0", out);

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("[image-invalid]");
    }

    @Test
    void refusesUnusableInput() throws IOException {
        create(temp.resolve("absent"), "1.0.0", out).assertRefused("absent", "no such file");
        create(source, "one", out).assertRefused("\"one\" is not a version");
        create(source, "1.0.0", out, "--set", "a=b").assertRefused("--set is for Helm charts");
        create(source, "1.0.0", source).assertRefused("would mix the bundle with its source");
        create(Files.writeString(temp.resolve("nameless.yaml"), "apiVersion: v1\nkind: Service\n"), "1.0.0", out)
                .assertRefused("nameless.yaml:1", "metadata.name is missing");
        assertThat(out).doesNotExist();

        create(source, "2.0.0", out);
        create(source, "1.0.0", out).assertRefused("holds version 2.0.0");

        Files.move(source.resolve("crds"), source.resolve("manifests"));
        create(source.resolve("operator.yaml"), "1.0.0", source)
                .assertRefused("--out must be a new directory or a readable bundle");
    }

    private static CommandResult create(Path source, String version, Path out, Object... more) {
        return CommandResult.run(Stream.concat(
                        Stream.of(
                                "bundle", "create", source, "--package", "widgets", "--version", version, "--out", out),
                        Stream.of(more))
                .toArray());
    }

    private static Map<String, String> files(Path bundle) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(bundle)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(bundle.relativize(file).toString(), Files.readString(file));
            }
        }
        return files;
    }

    private static boolean has(String program) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }
}
