package dev.jolm.engine.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.render.UpstreamDeploymentRenderer;
import dev.jolm.testkit.UpstreamClusterFixture;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reproduces the hashes that upstream OLM wrote on a real cluster. */
@Tag("reference")
class UpstreamHashesReferenceTest {
    @Test
    void ofEveryDeployment() {
        assertThat(UpstreamClusterFixture.operators()).hasSize(3).allSatisfy(csv -> {
            CsvSpec.Deployment entry = csv.spec().deployments().get(0);
            Resource live = UpstreamClusterFixture.find(
                            BuiltInTypes.DEPLOYMENT.gvk(), new ObjectKey(csv.namespace(), entry.name()))
                    .orElseThrow();
            JsonNode config = UpstreamClusterFixture.all(Subscription.TYPE).stream()
                    .filter(subscription ->
                            subscription.text("/status/installedCSV").equals(csv.name()))
                    .findFirst()
                    .orElseThrow()
                    .json()
                    .at("/spec/config");
            Optional<String> caHash = Optional.of(live.text("/spec/template/metadata/annotations/olmcahash"))
                    .filter(hash -> !hash.isEmpty());

            assertThat(live.label("olm.deployment-spec-hash"))
                    .contains(
                            GoJsonEncoder.deploymentHash(UpstreamDeploymentRenderer.spec(csv, entry, config, caHash)));
        });
    }

    @Test
    void ofEveryWebhook() {
        List<String> recorded = Stream.of(BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS)
                .flatMap(type -> UpstreamClusterFixture.all(type).stream())
                .map(found -> found.label("olm.webhook-description-hash").orElseThrow())
                .toList();

        assertThat(UpstreamClusterFixture.operators().stream()
                        .flatMap(csv -> Json.items(csv.json().at("/spec/webhookdefinitions")))
                        .map(GoJsonEncoder::webhookHash))
                .hasSize(15)
                .containsExactlyInAnyOrderElementsOf(recorded);
    }
}
