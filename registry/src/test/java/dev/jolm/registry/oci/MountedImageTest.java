package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.DiskSpool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MountedImageTest {
    private static final String CSV =
            "{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: a.v1}}";

    @TempDir
    Path temp;

    private Path root;

    @BeforeEach
    void layOut() throws IOException {
        root = temp.resolve("root");
        Files.writeString(Files.createDirectories(root.resolve("real")).resolve("csv.yaml"), CSV);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/real", "real", "../../real", "./real/../real/"})
    void followsLinksInsideTheImage(String target) throws IOException {
        Files.createSymbolicLink(root.resolve("manifests"), Path.of(target));

        assertThat(image().bundle().csv().name()).isEqualTo("a.v1");
    }

    @Test
    void neverFollowsALinkToTheReadersOwnFiles() throws IOException {
        Path outside = Files.writeString(temp.resolve("outside.yaml"), CSV);
        Files.createSymbolicLink(
                Files.createDirectory(root.resolve("manifests")).resolve("csv.yaml"), outside);

        assertThatThrownBy(image()::bundle).hasMessageContaining("dangling symlink");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/manifests/again", "/manifests"})
    void refusesLoops(String target) throws IOException {
        Files.createSymbolicLink(
                Files.createDirectory(root.resolve("manifests")).resolve("again"), Path.of(target));

        assertThatThrownBy(image()::bundle).hasMessageContaining("loop");
    }

    @Test
    void namesTheFolderThatIsMissing() {
        assertThatThrownBy(image()::bundle).hasMessageContaining("no directory /manifests");
        try (DiskSpool spool = DiskSpool.temporary()) {
            assertThatThrownBy(() -> image().catalog("/configs", spool)).hasMessageContaining("no directory /configs");
        }
    }

    private MountedImage image() {
        return new MountedImage(root, temp.resolve("scratch"));
    }
}
