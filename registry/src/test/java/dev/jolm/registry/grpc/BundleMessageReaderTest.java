package dev.jolm.registry.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.CatalogMemoryLimiter;
import dev.jolm.registry.grpc.wire.Wire;
import org.junit.jupiter.api.Test;

class BundleMessageReaderTest {
    private final Wire.Bundle.Builder listed =
            Wire.Bundle.newBuilder().setPackageName("a").setCsvName("a.v1").setVersion("1.0.0");

    @Test
    void relatedImagesIncludeThoseOfTheDeployments() {
        listed.setBundlePath("r.io/bundle").setCsvJson("""
                {"spec": {"relatedImages": [{"name": "op", "image": "r.io/op"}], "install": {"spec": {"deployments": [
                  {"spec": {"template": {"spec": {"initContainers": [{"image": "r.io/init"}],
                    "containers": [{"image": "r.io/op"}, {"image": "r.io/proxy"}]}}}}]}}}}
                """);

        try (DiskSpool spool = DiskSpool.temporary()) {
            assertThat(BundleMessageReader.read(listed.build(), spool, new CatalogMemoryLimiter())
                            .details()
                            .get()
                            .relatedImages())
                    .extracting(CsvSpec.RelatedImage::image)
                    .containsExactly("r.io/op", "r.io/init", "r.io/proxy");
        }
    }

    @Test
    void manifestsShareTheLimitOfTheirBundle() {
        String half = "{\"filler\":[" + "0,".repeat(300_000) + "0]}";
        assertRefused(listed.addObject(half).addObject(half), "a bundle may contain at most 500000 values");
    }

    @Test
    void aPropertyMayNotNestPastTheLimit() {
        var deep = Wire.Property.newBuilder().setType("deep").setValue("[".repeat(300) + "]".repeat(300));
        assertRefused(listed.addProperties(deep), "the value of its property deep: values are nested more than 250");
    }

    @Test
    void aBrokenManifestIsNamed() {
        assertRefused(listed.setCsvJson("{"), "its ClusterServiceVersion is not valid JSON");
    }

    @Test
    void anUnquotedVersionKeepsItsDigits() {
        listed.addProperties(
                Wire.Property.newBuilder().setType("olm.maxOpenShiftVersion").setValue("4.10"));

        assertThat(CsvPropertiesAnnotation.write(
                        BundleMessagePropertyReader.of(listed.build(), Version.parse("1.0.0"))))
                .contains("4.10");
    }

    private static void assertRefused(Wire.Bundle.Builder bundle, String message) {
        try (DiskSpool spool = DiskSpool.temporary()) {
            assertThatThrownBy(() -> BundleMessageReader.read(bundle.build(), spool, new CatalogMemoryLimiter()))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining(message);
        }
    }
}
