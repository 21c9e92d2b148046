package dev.jolm.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Pushes jolm's image, the greeter's, and the greeter's catalog to a plain-HTTP registry. */
final class TestImages {
    final String jolm;
    final String catalog;

    private final String registry;
    private final Path folder;
    private final String greeter;

    TestImages(String registry, Path folder) throws Exception {
        this.registry = registry;
        this.folder = folder;
        jolm = pushJolm(registry);
        greeter = pushGreeter(jolm, registry + "/jolm/greeter", folder);
        catalog = registry + "/jolm/greeter-catalog:latest";
    }

    static String pushJolm(String registry) throws Exception {
        Path tar = JolmProcess.ROOT.resolve("cli/target/jolm-image.tar");
        assertThat(tar).as("the image, which -Pimage builds").exists();
        return Programs.run("crane", "push", "--insecure", tar, registry + "/jolm/jolm")
                .strip();
    }

    static String pushGreeter(String jolm, String name, Path folder) throws Exception {
        String operator = GreeterOperator.class.getName().replace('.', '/') + ".class";
        Path layer = Files.write(
                folder.resolve("layer.tar.gz"),
                new TestImageLayerBuilder()
                        .file("greeter/" + operator, resource("/" + operator))
                        .bytes());
        return Programs.run("crane", "append", "--insecure", "-b", jolm, "-f", layer, "-t", name)
                .strip();
    }

    /** Adds a release, and pushes the catalog under its one tag. */
    void publish(String version) throws IOException {
        publish(version, manifest -> {});
    }

    /** @param change edits each of the release's files */
    void publish(String version, Consumer<ObjectNode> change) throws IOException {
        Path bundle = folder.resolve("greeter").resolve(version);
        for (String file : List.of("manifests/csv.yaml", "manifests/crd.yaml", "metadata/annotations.yaml")) {
            Path target = bundle.resolve(file);
            Files.createDirectories(target.getParent());
            ObjectNode manifest = Yaml.object(new String(resource("greeter/" + target.getFileName()), UTF_8)
                    .replace("$VERSION", version)
                    .replace("$IMAGE", greeter));
            change.accept(manifest);
            Files.writeString(target, manifest.toPrettyString());
        }
        Programs.output(CommandResult.run(
                "catalog",
                "push",
                bundle.getParent(),
                catalog,
                "--yes",
                "--insecure-registry",
                registry,
                "--cache-dir",
                folder.resolve("cache")));
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = TestImages.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
