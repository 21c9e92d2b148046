package dev.jolm.engine.render;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookRenderingTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden");

    /** After a change that is meant, copy the file that this writes under {@code target} over the golden one. */
    @Test
    void rendersOneOfEverything() throws IOException {
        List<ObjectNode> input = Yaml.read(GOLDEN.resolve("operator.yaml")).stream()
                .map(document -> (ObjectNode) document.json())
                .toList();
        ClusterServiceVersion csv = ClusterServiceVersion.of(input.get(0));
        var overrides = new DeploymentOverrides(input.get(2).at("/spec/config"), Json.object());
        var certificate = new RenderConfig.TlsData(Map.of("tls.crt", "Y2VydA=="), "CA", "hash");
        RenderedBundle bundle = RenderedBundle.of(
                new BundleManifests(csv, List.of()),
                TargetNamespaceCalculator.forCsv(csv, OperatorGroup.of(input.get(1))),
                RenderConfig.of(overrides)
                        .withCertificates(Map.of(csv.spec().deployments().get(0).name(), certificate)));
        WebhookDeploymentObjectRenderer server = bundle.servers().get(0);

        String rendered = Stream.of(
                        List.of(bundle.deployment(server.server().deployment())),
                        server.all(),
                        List.of(Json.tree(server.conversions(), ObjectNode.class)))
                .flatMap(List::stream)
                .map(YamlWriter::write)
                .collect(joining("---\n"));

        Files.writeString(Path.of("target/operator.rendered.yaml"), rendered);
        assertThat(GOLDEN.resolve("operator.rendered.yaml")).hasContent(rendered);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.b", "3scale", "an-operator-with-a-very-long-name-indeed-controller-manager"})
    void everyDeploymentNameGivesAValidServiceName(String deployment) {
        assertThat(WebhookDeployment.service("team", deployment).name()).matches("[a-z]([-a-z0-9]{0,61}[a-z0-9])?");
    }
}
