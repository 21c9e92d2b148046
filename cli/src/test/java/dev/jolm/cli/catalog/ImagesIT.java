package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImagesIT {
    @Test
    void pullsABundleWhoseImagesTheCatalogLeavesOut(@TempDir Path folder) throws IOException {
        ObjectNode csv = Yaml.object("""
                kind: ClusterServiceVersion
                metadata: {name: a1}
                spec:
                  relatedImages: [{name: operand, image: 'r.invalid/operand:1'}]
                  install: {spec: {deployments: [{spec: {template: {spec: {containers: [{image: 'r.invalid/operator:1'}]}}}}]}}
                """);
        try (var registry = LocalRegistry.start()) {
            String image = registry.push("a:1", TestImage.bundle(List.of(csv)));
            Path catalog = Files.writeString(folder.resolve("catalog.yaml"), """
                    {schema: olm.package, name: a, defaultChannel: stable}
                    ---
                    {schema: olm.channel, package: a, name: stable, entries: [{name: a1}]}
                    ---
                    {schema: olm.bundle, package: a, name: a1, image: '%s',
                     properties: [{type: olm.package, value: {packageName: a, version: 1.0.0}}]}
                    """.formatted(image));

            assertThat(CommandResult.run(
                            "catalog", "images", catalog, "--pull", "--cache-dir", folder.resolve("cache")))
                    .isEqualTo(new CommandResult(0, image + "\nr.invalid/operand:1\nr.invalid/operator:1\n", ""));
        }
    }
}
