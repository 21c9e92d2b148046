package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryCredentialsTest {
    @ParameterizedTest
    @CsvSource({
        "a.example, a.example/x, true",
        "https://a.example/v1/, a.example/x, true",
        "https://index.docker.io/v1/, etcd, true",
        "a.example, a.example:5000/x, false",
        "a.example, a.example.evil.example/x, false",
        "a.example, aXexample.b/x, false",
        "*.example, a.example/x, true",
        "*.example, a.b.example/x, false",
        "a.*, a.example:5000/x, false",
        "*b*.example, abbc.example/x, true",
        "app*.example:5000, app1.example:5000/x, true",
        "a.example/team, a.example/team/x, true",
        "a.example/team, a.example/other/x, false"
    })
    void matchesAsTheKubeletDoes(String key, String image, boolean matches) {
        RegistryCredentials credentials = RegistryCredentials.fromDockerConfig(
                LocalRegistry.dockerConfig(key, "u", "p").getBytes(UTF_8), "config");
        assertThat(users(credentials, image)).isEqualTo(matches ? List.of("u", "") : List.of(""));
    }

    @Test
    void triesTheMostSpecificFirstAndReadsTheOlderFormat() {
        String dockercfg =
                "\uFEFF{\"*.example\": {\"username\": \"any\"}, \"a.example\": {\"auth\": \"aG9zdDphOmIK\"}, \"a.example/team\": {\"username\": \"team\"}}";
        RegistryCredentials credentials = RegistryCredentials.fromDockerConfig(dockercfg.getBytes(UTF_8), "config");
        assertThat(users(credentials, "a.example/team/x")).containsExactly("team", "host", "any", "");
        assertThat(credentials
                        .logins(ImageReference.parse("a.example/x"))
                        .get(0)
                        .password())
                .isEqualTo("a:b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "[\"hunter2\"]", "{\"auths\": {\"a.example\": {\"auth\": \"hunter2!\"}}}"})
    void namesAMalformedConfigWithoutQuotingIt(String content) {
        assertThatThrownBy(() -> RegistryCredentials.fromDockerConfig(content.getBytes(UTF_8), "Secret olm/pull"))
                .hasMessageStartingWith("Secret olm/pull")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void findsTheUsersLoginsInFilesAndHelpers(@TempDir Path home) throws IOException {
        String helperConfig =
                "{\"auths\": {\"a.example\": {}}, \"credHelpers\": {\"a.example\": \"test\"}, \"credsStore\": \"absent\"}";
        Files.writeString(
                Files.createDirectories(home.resolve(".config/containers")).resolve("auth.json"),
                LocalRegistry.dockerConfig("a.example", "podman", "p"));
        Files.writeString(Files.createDirectories(home.resolve(".docker")).resolve("config.json"), helperConfig);
        Path helper = Files.writeString(
                home.resolve("docker-credential-test"),
                "#!/bin/sh\nread server\necho \"{\\\"Username\\\": \\\"$1 $server\\\", \\\"Secret\\\": \\\"s\\\"}\"\n");
        Files.setPosixFilePermissions(helper, PosixFilePermissions.fromString("rwx------"));

        RegistryCredentials user = RegistryCredentials.ofUser(Map.of("HOME", home.toString(), "PATH", home.toString()));

        assertThat(users(user, "a.example/x")).containsExactly("podman", "get a.example", "");
        assertThat(users(user, "b.example/x")).containsExactly("");
    }

    private static List<String> users(RegistryCredentials credentials, String image) {
        return credentials.logins(ImageReference.parse(image)).stream()
                .map(RegistryLogin::user)
                .toList();
    }
}
