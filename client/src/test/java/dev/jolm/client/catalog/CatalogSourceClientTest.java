package dev.jolm.client.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogSourceClientTest {
    private static final ObjectKey KEY = new ObjectKey("olm", "acme");

    @Test
    void aCatalogWhosePollFailsIsReadyAndSaysSo() {
        CatalogSourceSummary state = CatalogSourceSummary.of(CatalogSource.of(Yaml.object("""
                metadata: {name: acme, namespace: olm}
                spec: {sourceType: grpc, image: "example.invalid/acme:v1", updateStrategy: {registryPoll: {interval: 5m}}}
                status:
                  message: the registry is down
                  latestImageRegistryPoll: "2026-01-01T00:00:00Z"
                  connectionState: {address: "example.invalid/acme@sha256:ab", lastObservedState: READY}
                  conditions:
                  - {type: ContentProblems, status: "True", message: one bundle is broken}
                  - {type: ResolvedImage, status: "True", message: "example.invalid/acme:v1"}
                """)));

        assertThat(state)
                .isEqualTo(new CatalogSourceSummary(
                        KEY,
                        "",
                        "acme",
                        "",
                        "example.invalid/acme:v1",
                        CatalogSourceSummary.Health.Ready,
                        "sha256:ab",
                        "5m",
                        "2026-01-01T00:00:00Z",
                        List.of("the registry is down", "one bundle is broken")));
    }

    @Test
    void aNewImageCatalogPollsWithItsSecret() {
        assertThat(new CatalogSourceRequest(KEY, "", false, "example.invalid/acme:v1", "10m", "login")
                        .toSource()
                        .path("spec"))
                .isEqualTo(
                        Yaml.object(
                                "{sourceType: grpc, image: 'example.invalid/acme:v1', updateStrategy: {registryPoll: {interval: 10m}}, secrets: [login]}"));
    }

    @ParameterizedTest
    @CsvSource({
        "true, example.invalid, '', HOST:PORT",
        "false, not an image, '', not an image",
        "false, example.invalid/a, soon, soon",
        "false, example.invalid/a, 0s, 1s",
        "false, '', '', needs"
    })
    void whatTheManagerCouldNotUseIsRefused(boolean served, String location, String interval, String said) {
        assertThatThrownBy(new CatalogSourceRequest(KEY, "", served, location, interval, "")::toSource)
                .isInstanceOf(InputException.class)
                .hasMessageContaining(said);
    }
}
