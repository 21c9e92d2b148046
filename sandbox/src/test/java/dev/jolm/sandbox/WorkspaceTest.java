package dev.jolm.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"clusters: [{name: production}]", "{broken", ""})
    void neverTouchesSomebodyElsesKubeconfig(String content) throws IOException {
        Path kubeconfig = Files.writeString(directory.resolve("kubeconfig"), content);

        assertThatThrownBy(() -> Workspace.create(directory))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("was not created by a sandbox");
        assertThat(kubeconfig).hasContent(content);
    }

    @Test
    void removesTheKubeconfigOfAnEarlierSandbox() throws IOException {
        Files.writeString(
                directory.resolve("kubeconfig"), new Credentials().kubeconfig("admin", "https://127.0.0.1:1"));

        try (Workspace workspace = Workspace.create(directory)) {
            assertThat(workspace.kubeconfig()).doesNotExist();
        }
    }

    @Test
    void aDirectoryServesOneSandboxAtATime() {
        try (Workspace first = Workspace.create(directory)) {
            first.write(first.kubeconfig(), "clusters: [{name: jolm-sandbox}]");

            assertThatThrownBy(() -> Workspace.create(directory)).hasMessageContaining("another sandbox is running");
            assertThat(first.kubeconfig()).exists();
        }
        Workspace.create(directory).close();
    }

    @Test
    void aFileIsNoDirectory() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));

        assertThatThrownBy(() -> Workspace.create(file))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("cannot write to " + file);
    }

    @Test
    void aTemporaryDirectoryIsRemoved() {
        Workspace workspace = Workspace.create(null);
        workspace.write("key", "secret");
        workspace.close();

        assertThat(workspace.directory()).doesNotExist();
    }
}
