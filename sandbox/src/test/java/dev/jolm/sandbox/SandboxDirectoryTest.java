package dev.jolm.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxDirectoryTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"clusters: [{name: production}]", "{broken", ""})
    void neverTouchesSomebodyElsesKubeconfig(String content) throws IOException {
        Path kubeconfig = Files.writeString(directory.resolve("kubeconfig"), content);

        assertThatThrownBy(() -> SandboxDirectory.create(directory))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("was not created by a sandbox");
        assertThat(kubeconfig).hasContent(content);
    }

    @Test
    void removesTheKubeconfigOfAnEarlierSandbox() throws IOException {
        Files.writeString(
                directory.resolve("kubeconfig"), new SandboxCredentials().kubeconfig("admin", "https://127.0.0.1:1"));

        try (SandboxDirectory sandboxDirectory = SandboxDirectory.create(directory)) {
            assertThat(sandboxDirectory.kubeconfig()).doesNotExist();
        }
    }

    @Test
    void aDirectoryServesOneSandboxAtATime() {
        try (SandboxDirectory first = SandboxDirectory.create(directory)) {
            first.write(first.kubeconfig(), "clusters: [{name: jolm-sandbox}]");

            assertThatThrownBy(() -> SandboxDirectory.create(directory))
                    .hasMessageContaining("another sandbox is running");
            assertThat(first.kubeconfig()).exists();
        }
        SandboxDirectory.create(directory).close();
    }

    @Test
    void aFileIsNoDirectory() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));

        assertThatThrownBy(() -> SandboxDirectory.create(file))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("cannot write to " + file);
    }

    @Test
    void aTemporaryDirectoryIsRemoved() {
        SandboxDirectory sandboxDirectory = SandboxDirectory.create(null);
        sandboxDirectory.write("key", "secret");
        sandboxDirectory.close();

        assertThat(sandboxDirectory.directory()).doesNotExist();
    }
}
