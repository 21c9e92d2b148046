package dev.jolm.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.config.ClientEnvironment;
import dev.jolm.sandbox.Sandbox;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Gives kubectl and jolm the same files and environment, and asks the API server who each of them is. */
final class KubectlComparison {
    private static final ApiType WHO_AM_I =
            new ApiType(Gvk.of("authentication.k8s.io/v1", "SelfSubjectReview"), "selfsubjectreviews", false);

    final Map<String, String> environment = new HashMap<>();
    final URI server;
    final String adminToken;
    final String managerToken;
    private final Path home;
    private final Map<String, String> placeholders = new HashMap<>();

    private record Outcome(int exit, String out, String err) {}

    KubectlComparison(Sandbox sandbox, Path home) throws IOException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "kubectl"))),
                "kubectl is not on PATH");
        this.home = home;
        server = URI.create(sandbox.kube().server());
        adminToken = token(sandbox.kubeconfig());
        managerToken = token(sandbox.managerKubeconfig());
        environment.put("HOME", home.toString());
        environment.put("PATH", System.getenv("PATH"));
        define("SERVER", server.toString());
        define("PORT", String.valueOf(server.getPort()));
        define("ADMIN", adminToken);
        define("MANAGER", managerToken);
        define("CA", base64(sandbox.authority().certificatePem()));
        write(".kube/ca.crt", sandbox.authority().certificatePem());
    }

    private static String token(Path kubeconfig) {
        return Yaml.read(kubeconfig).get(0).json().at("/users/0/user/token").asText();
    }

    static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    /** Files may then contain {@code <NAME>}. */
    void define(String name, String value) {
        placeholders.put("<" + name + ">", value);
    }

    String expand(String text) {
        for (var placeholder : placeholders.entrySet()) {
            text = text.replace(placeholder.getKey(), placeholder.getValue());
        }
        return text;
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), expand(text));
    }

    void script(String name, String commands) throws IOException {
        Files.setPosixFilePermissions(
                write(name, "#!/bin/sh\n" + commands + "\n"), PosixFilePermissions.fromString("rwx------"));
    }

    /** Writes the default kubeconfig. Both arguments are fields in YAML; the cluster's replace the sandbox's. */
    Path kubeconfig(String cluster, String user) throws IOException {
        ObjectNode fields = Yaml.object("{server: <SERVER>, certificate-authority: ca.crt}")
                .setAll(Yaml.object("{" + cluster + "}"));
        return write(".kube/config", """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: test}}]
                clusters: [{name: test, cluster: %s}]
                users: [{name: test, user: {%s}}]
                """.formatted(fields, user));
    }

    /** @param expected a user's name, or "error: " and a pattern that both messages contain */
    void bothGive(String expected) throws Exception {
        if (expected.startsWith("error: ")) {
            bothFail(expected.substring("error: ".length()));
        } else {
            bothAre(expected);
        }
    }

    JsonNode bothAre(String user) throws Exception {
        JsonNode seen = kubectlIs(user);
        assertThat(jolmIs(user)).isEqualTo(seen);
        return seen;
    }

    JsonNode kubectlIs(String user) throws Exception {
        Outcome kubectl = kubectl();
        assertThat(kubectl.exit).as(kubectl.err).isZero();
        JsonNode seen = Json.parse(kubectl.out).at("/status/userInfo");
        assertThat(seen.path("username").asText()).as("kubectl's user").isEqualTo(user);
        return seen;
    }

    JsonNode jolmIs(String user) {
        try (KubeClient kube = connect()) {
            JsonNode seen = whoAmI(kube);
            assertThat(seen.path("username").asText()).as("jolm's user").isEqualTo(user);
            return seen;
        }
    }

    void bothFail(String cause) throws Exception {
        Outcome kubectl = kubectl();
        assertThat(kubectl.exit).as(kubectl.out).isNotZero();
        assertThat(kubectl.err).as("kubectl's error").containsPattern(cause);
        assertThatThrownBy(() -> jolmIs("nobody"))
                .isInstanceOfAny(InputException.class, ApiException.class)
                .hasMessageFindingMatch(cause)
                .hasMessageNotContaining(adminToken);
    }

    KubeClient connect() {
        return KubeClient.connect(null, null, new ClientEnvironment(environment, home.resolve("serviceaccount")));
    }

    static JsonNode whoAmI(KubeClient kube) {
        return kube.create(WHO_AM_I, WHO_AM_I.newObject("", "")).json().at("/status/userInfo");
    }

    private Outcome kubectl() throws Exception {
        Process process = start("kubectl", "auth", "whoami", "-o", "json");
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), out, Files.readString(home.resolve("stderr")));
    }

    Process start(String... command) throws IOException {
        var builder =
                new ProcessBuilder(command).redirectError(home.resolve("stderr").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    /** For tests that need jolm in a process of its own. */
    String jolmWhoAmICommand() {
        environment.put("CLASSPATH", System.getProperty("java.class.path"));
        return System.getProperty("java.home") + "/bin/java -XX:TieredStopAtLevel=1 "
                + getClass().getName();
    }

    public static void main(String[] args) {
        try (KubeClient kube = KubeClient.connect(null, null)) {
            System.out.println(whoAmI(kube));
        }
    }
}
