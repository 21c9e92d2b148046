package dev.jolm.cli.change;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs each command of the guides that follows a {@code $}, in a shell and through the real executable. Each line of
 * output that a guide shows must appear, where {@code ...} stands for anything. A YAML block that starts with
 * {@code # NAME.yaml} is saved under that name first.
 */
@ExtendWith(SandboxProcessExtension.class)
class GuidesIT {
    private static final Path DOCS = JolmProcess.ROOT.resolve("docs");
    private static final String PUBLISHED = "published/operators:latest";
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*\n)((?:(?!\\$ |```).*\n)*)");
    private static final Pattern FILE = Pattern.compile("(?ms)^```yaml\n# ([\\w-]+\\.yaml)\n(.*?)^```");
    private static final Pattern MANIFEST =
            Pattern.compile("(?ms)^```yaml\n(?:#[^\n]*\n)?(apiVersion: (?!example.com).*?)^```");

    /** @param guides names of guides that continue one another */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "install-an-operator configure upgrade roll-back approve uninstall",
                "publish",
                "gitops",
                "tenants",
                "back-up",
                "upgrade-kubernetes",
                "air-gapped"
            })
    void itsCommandsDoWhatItSays(String guides, SandboxProcess box, LocalRegistry registry, @TempDir Path home)
            throws IOException {
        var text = new StringBuilder();
        for (String guide : guides.split(" ", -1)) {
            text.append(Files.readString(DOCS.resolve("guides/" + guide + ".md")));
        }
        assumeTrue(text.indexOf("$ kubectl") < 0 || has("kubectl"), "this guide needs kubectl on PATH");
        assumeTrue(text.indexOf("examples/chart") < 0 || has("helm"), "this guide needs helm on PATH");
        Files.createSymbolicLink(home.resolve("examples"), JolmProcess.ROOT.resolve("examples"));
        for (var file : FILE.matcher(text).results().toList()) {
            Files.writeString(home.resolve(file.group(1)), file.group(2));
        }
        if (text.indexOf("$CATALOG") >= 0) {
            publishExamples(registry, home.resolve("published"));
        }

        assertThat(COMMAND.matcher(text).results()).isNotEmpty();
        for (var example : COMMAND.matcher(text).results().toList()) {
            String command = example.group(1);
            String printed = run(command, box, registry, home);
            example.group(2)
                    .lines()
                    .forEach(line -> assertThat(printed).as(command).containsPattern(pattern(line)));
        }
    }

    @Test
    void theApiServerAcceptsEveryManifest(SandboxProcess box, LocalRegistry registry, @TempDir Path home)
            throws IOException {
        assumeTrue(has("kubectl"), "this needs kubectl on PATH");
        var manifests = new StringJoiner("---\n");
        try (Stream<Path> files = Files.walk(DOCS)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                MANIFEST.matcher(Files.readString(page)).results().forEach(block -> manifests.add(block.group(1)));
            }
        }
        // A dry run creates no namespace, so the objects go to one that exists.
        Files.writeString(
                home.resolve("all.yaml"),
                manifests.toString().replaceAll("(?m)^  namespace: .*", "  namespace: default"));

        assertThat(run("kubectl apply --dry-run=server --validate=strict -f all.yaml", box, registry, home))
                .contains("subscription.operators.coreos.com/etcd");
    }

    /** The examples name placeholders, so this catalog names images that exist in the test's registry. */
    private static void publishExamples(LocalRegistry registry, Path directory) throws IOException {
        Path examples = JolmProcess.ROOT.resolve("examples/catalog");
        try (Stream<Path> files = Files.walk(examples)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = directory.resolve(examples.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.writeString(
                        copy,
                        Files.readString(file).replace("registry.example.com", registry.address() + "/published"));
            }
        }
        for (String image : List.of("guestbook:1.0.0", "guestbook:1.1.0", "notebook:1.0.0")) {
            registry.push(
                    "published/" + image, TestImage.of(Map.of(), new TestImageLayerBuilder().file("name", image)));
        }
        CommandResult pushed = CommandResult.run("catalog", "push", directory, registry.address() + "/" + PUBLISHED);
        assertThat(pushed.exit()).as(pushed.err()).isZero();
    }

    /** Returns the output of a command, which must succeed. */
    private static String run(String command, SandboxProcess box, LocalRegistry registry, Path home)
            throws IOException {
        Path output = home.resolve("output");
        var shell = new ProcessBuilder("sh", "-ec", command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        shell.environment()
                .putAll(Map.of(
                        "PATH",
                        JolmProcess.ROOT + File.pathSeparator + System.getenv("PATH"),
                        "JOLM_NO_BUILD",
                        "1",
                        "KUBECONFIG",
                        box.kubeconfig().toString(),
                        "KUBECACHEDIR",
                        home.resolve("cache").toString(),
                        "COSIGN_PASSWORD",
                        "open sesame",
                        "CATALOG",
                        registry.address() + "/" + PUBLISHED,
                        "REGISTRY",
                        registry.address()));
        Process process = shell.start();
        box.awaitThat(() -> !process.isAlive());
        String printed = Files.readString(output);
        assertThat(process.exitValue()).as(command + printed).isZero();
        return printed;
    }

    private static String pattern(String shown) {
        return Stream.of(shown.strip().split(" ?\\.\\.\\. ?"))
                .map(Pattern::quote)
                .collect(joining(".*"));
    }

    private static boolean has(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
