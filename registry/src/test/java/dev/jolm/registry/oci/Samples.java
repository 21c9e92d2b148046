package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.time.Duration;
import java.util.Map;

/** Small catalogs and bundles. */
final class Samples {
    static final RegistryTimeouts QUICK = new RegistryTimeouts(
            Duration.ofSeconds(10), MinimumTransferRate.DEFAULT, Duration.ofMillis(1), Duration.ofSeconds(5));

    private Samples() {}

    static String csv(String name) {
        return "{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: " + name
                + "}}";
    }

    static TestImageLayerBuilder bundleLayer(String csvName) {
        return new TestImageLayerBuilder().file("manifests/csv.yaml", csv(csvName));
    }

    static TestImage bundle(String csvName) {
        return TestImage.of(Map.of(), bundleLayer(csvName));
    }

    static String catalog(String packageName) {
        return """
                {schema: olm.package, name: NAME, defaultChannel: main}
                ---
                {schema: olm.channel, package: NAME, name: main, entries: [{name: NAME.v1}]}
                ---
                schema: olm.bundle
                package: NAME
                name: NAME.v1
                image: registry.example/NAME:1
                properties: [{type: olm.package, value: {packageName: NAME, version: 1.0.0}}]
                """.replace("NAME", packageName);
    }

    static RegistryCredentials login(String registry, String password) {
        return RegistryCredentials.fromDockerConfig(
                LocalRegistry.dockerConfig(registry, LocalRegistry.USER, password)
                        .getBytes(UTF_8),
                "Secret olm/pull");
    }

    static String csvName(ImageClient imageClient, String image, RegistryCredentials credentials) {
        return imageClient
                .bundle(ImageReference.parse(image), credentials)
                .manifests()
                .csv()
                .name();
    }

    static String csvName(ImageClient imageClient, String image) {
        return csvName(imageClient, image, RegistryCredentials.NONE);
    }
}
