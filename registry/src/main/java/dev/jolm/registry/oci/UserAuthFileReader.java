package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The logins that Podman and Docker store for the current user. */
final class UserAuthFileReader {
    private static final Logger LOG = LoggerFactory.getLogger(UserAuthFileReader.class);
    private static final Duration HELPER_TIMEOUT = Duration.ofSeconds(60);

    private final Map<String, String> environment;
    private final Map<String, List<RegistryLogin>> fromHelpers = new ConcurrentHashMap<>();

    UserAuthFileReader(Map<String, String> environment) {
        this.environment = environment;
    }

    List<RegistryLogin> find(ImageReference image) {
        List<RegistryLogin> logins = new ArrayList<>();
        for (Path file : files().filter(Files::isRegularFile).toList()) {
            DockerConfig config = read(file);
            config.helper(image)
                    .map(helper -> fromHelpers.computeIfAbsent(
                            helper + " " + image.registry(), key -> ask(helper, image.registry())))
                    .ifPresent(logins::addAll);
            logins.addAll(config.stored(image));
        }
        return logins;
    }

    private Stream<Path> files() {
        return Stream.of(
                        under("REGISTRY_AUTH_FILE", ""),
                        under("XDG_RUNTIME_DIR", "containers/auth.json"),
                        under("XDG_CONFIG_HOME", "containers/auth.json")
                                .or(() -> under("HOME", ".config/containers/auth.json")),
                        under("DOCKER_CONFIG", "config.json").or(() -> under("HOME", ".docker/config.json")))
                .flatMap(Optional::stream);
    }

    private Optional<Path> under(String variable, String file) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty())
                .map(value -> Path.of(value, file));
    }

    private static DockerConfig read(Path file) {
        try {
            return DockerConfig.parse(Files.readAllBytes(file), file.toString());
        } catch (IOException e) {
            throw new RegistryException("cannot read the registry logins in " + file + "; make it readable", e);
        }
    }

    /** A failing helper yields no login. Helpers fail for any registry that they do not know. */
    private List<RegistryLogin> ask(String helper, String registry) {
        String name = "docker-credential-" + helper;
        Optional<Path> program = Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(environment.getOrDefault("PATH", ""))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
        if (program.isEmpty()) {
            LOG.warn("Your Docker config names {}, which is not on PATH; continuing without its logins", name);
            return List.of();
        }
        try {
            JsonNode answer = Json.parse(run(
                    program.get(),
                    registry.equals(ImageReference.DOCKER_HUB) ? "https://index.docker.io/v1/" : registry));
            String user = Json.text(answer.path("Username"));
            String secret = Json.text(answer.path("Secret"));
            return List.of(
                    user.equals("<token>")
                            ? new RegistryLogin(name, "", "", secret, "")
                            : new RegistryLogin(name, user, secret, "", ""));
        } catch (IOException | InputException e) {
            LOG.debug("{} has no login for {}", name, registry);
            return List.of();
        }
    }

    private static String run(Path program, String server) throws IOException {
        Process process = new ProcessBuilder(program.toString(), "get")
                .redirectError(Redirect.DISCARD)
                .start();
        CompletableFuture.delayedExecutor(HELPER_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .execute(process::destroyForcibly);
        try (OutputStream question = process.getOutputStream()) {
            question.write(server.getBytes(UTF_8));
        }
        try (InputStream answer = process.getInputStream()) {
            return new String(answer.readAllBytes(), UTF_8);
        }
    }
}
