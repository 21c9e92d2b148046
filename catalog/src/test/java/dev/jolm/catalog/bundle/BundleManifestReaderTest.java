package dev.jolm.catalog.bundle;

import static dev.jolm.catalog.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleManifestReaderTest {
    @TempDir
    Path tree;

    private Path bundle;

    @BeforeEach
    void writeBundle() {
        bundle = Fixtures.bundle(tree, "a", "1.0.0", "minKubeVersion: 1.20");
    }

    private BundleManifests read() {
        return BundleManifestReader.read(bundle, "image");
    }

    private static String secret(String name) {
        return "{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"metadata\": {\"name\": \"" + name + "\"}}\n";
    }

    @Test
    void oneManifestFileHoldsSeveralDocuments() {
        write(
                bundle.resolve("manifests/b.yaml"),
                "---\n" + secret("second") + "---\n# nothing\n---\n" + secret("third"));
        write(bundle.resolve("manifests/a"), secret("first"));
        write(bundle.resolve("manifests/z.yaml"), "kind: List\nitems:\n- " + secret("fourth") + "- " + secret("fifth"));

        assertThat(read().others())
                .extracting(KubeObject::name)
                .containsExactly("first", "second", "third", "fourth", "fifth");
    }

    @Test
    void skipsWhatIsPlainlyNoManifest() {
        write(bundle.resolve("manifests/README.md"), "Apply this:\n\nkind: Secret\n: [");
        write(bundle.resolve("manifests/LICENSE"), "a: b: [");
        write(bundle.resolve("manifests/values.yaml"), "replicas: 2");
        write(
                bundle.resolve("manifests/kustomization.yaml"),
                "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization");
        write(bundle.resolve("manifests/.hidden.yaml"), secret("hidden"));

        assertThat(read().others()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"role.yaml", "role"})
    void aBrokenManifestIsNamedWithItsLine(String name) {
        write(bundle.resolve("manifests/" + name), "kind: Role\nrules: a: b\n");

        assertThatThrownBy(this::read)
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("image/manifests/" + name + ":2: not valid YAML");
    }

    @Test
    void anUnquotedVersionKeepsItsSpelling() {
        assertThat(read().csv().spec().minKubeVersion()).isEqualTo("1.20");
    }

    @Test
    void followsTheAnnotationToAnotherFolder() throws IOException {
        Files.move(bundle.resolve("manifests"), bundle.resolve("deploy"));
        write(
                bundle.resolve("metadata/annotations.yaml"),
                "annotations: {operators.operatorframework.io.bundle.manifests.v1: deploy/}");

        assertThat(read().csv().name()).isEqualTo("v1.0.0");
    }

    @Test
    void refusesALinkOutOfTheBundle() throws IOException {
        Files.createSymbolicLink(
                bundle.resolve("manifests/link.yaml"), write(tree.resolve("outside.yaml"), secret("private")));

        assertThatThrownBy(this::read)
                .hasMessageContaining("image/manifests/link.yaml: is a symlink that points outside image");
    }

    @Test
    void refusesASecondCsv() {
        write(bundle.resolve("manifests/other.yaml"), Fixtures.csv("2.0.0"));

        assertThatThrownBy(this::read).hasMessageContaining("has 2 ClusterServiceVersions");
    }
}
