package dev.jolm.kube.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.config.KubeconfigContext;
import dev.jolm.kube.config.KubeconfigEntry;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Runs a user's credential plugin. Its stderr is this process's, where it may ask the user to log in. */
final class ExecPlugin {
    private static final String GROUP = "client.authentication.k8s.io/";
    private static final String LOG_IN = "see the plugin's own output, and log in again";

    /** Long enough to log in through a browser. Without a limit, a plugin that hangs would stop the manager for good. */
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final KubeconfigEntry exec;
    private final KubeconfigEntry cluster;
    private final String program;
    private final String interactiveMode;
    private final Map<String, String> environment;

    ExecPlugin(KubeconfigContext context, Map<String, String> inherited) {
        exec = context.user().child("exec");
        cluster = context.cluster();
        if (!exec.has("command")) {
            throw exec.invalid("command must be specified", "name the plugin's program");
        }
        if (!Set.of(GROUP + "v1", GROUP + "v1beta1").contains(exec.text("apiVersion"))) {
            throw exec.invalid(
                    "invalid apiVersion \"" + exec.text("apiVersion") + "\"", "use " + GROUP + "v1 or v1beta1");
        }
        boolean hasDefaultMode = exec.text("apiVersion").endsWith("beta1") && !exec.has("interactiveMode");
        interactiveMode = hasDefaultMode ? "IfAvailable" : exec.text("interactiveMode");
        if (!Set.of("Never", "IfAvailable", "Always").contains(interactiveMode)) {
            throw exec.invalid("interactiveMode is missing or invalid", "use Never, IfAvailable or Always");
        }
        program = exec.text("command").contains("/") ? exec.path("command").toString() : exec.text("command");
        environment = new HashMap<>(inherited);
        for (JsonNode variable : exec.json().path("env")) {
            String name = Json.text(variable.path("name"));
            if (name.isEmpty() || name.contains("=")) {
                throw exec.invalid("an env variable has no valid name", "give each a name and a value");
            }
            environment.put(name, Json.text(variable.path("value")));
        }
    }

    Credential run() {
        try {
            return parse(output(start()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failed("was interrupted", "try again");
        }
    }

    private Process start() throws InterruptedException {
        boolean interactive = !interactiveMode.equals("Never") && stdinIsTerminal();
        if (!interactive && interactiveMode.equals("Always")) {
            throw failed("needs interactive mode, but standard input is not a terminal", "run jolm in a terminal");
        }
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(Json.texts(exec.json().path("args")));
        var builder = new ProcessBuilder(command)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
                .redirectError(Redirect.INHERIT);
        // Inherited values keep their bytes, which a round trip through the locale's encoding could change.
        builder.environment().keySet().retainAll(environment.keySet());
        environment.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                builder.environment().put(name, value);
            }
        });
        builder.environment().put("KUBERNETES_EXEC_INFO", info(interactive).toString());
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            String cause = String.valueOf(e.getMessage());
            throw cause.contains("No such file")
                    ? failed(
                            "was not found",
                            exec.has("installHint") ? exec.text("installHint").strip() : "install it")
                    : failed(
                            "cannot be run" + (cause.contains("denied") ? ": permission denied" : ""),
                            "check the file");
        }
    }

    /** Java can only tell whether stdin and stdout are both terminals. */
    private static boolean stdinIsTerminal() throws InterruptedException {
        try {
            return new ProcessBuilder("sh", "-c", "test -t 0")
                            .inheritIO()
                            .redirectOutput(Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noShell) {
            return false;
        }
    }

    private ObjectNode info(boolean interactive) {
        ObjectNode info = Json.object().put("kind", "ExecCredential").put("apiVersion", exec.text("apiVersion"));
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (exec.flag("provideClusterInfo")) {
            ObjectNode about = spec.putObject("cluster");
            Stream.of("server", "tls-server-name", "proxy-url")
                    .filter(cluster::has)
                    .forEach(field -> about.put(field, cluster.text(field)));
            Stream.of("insecure-skip-tls-verify", "disable-compression")
                    .filter(cluster::flag)
                    .forEach(field -> about.put(field, true));
            cluster.fileOrData("certificate-authority")
                    .ifPresent(pem -> about.put(
                            "certificate-authority-data", Base64.getEncoder().encodeToString(pem.getBytes(UTF_8))));
            about.set(
                    "config",
                    Json.items(cluster.json().path("extensions"))
                            .filter(extension -> extension.path("name").asText().equals(GROUP + "exec"))
                            .map(extension -> extension.path("extension"))
                            .findFirst()
                            .orElse(about.nullNode()));
        }
        return info;
    }

    private String output(Process process) throws InterruptedException {
        // A read from a pipe can be neither interrupted nor timed.
        var output = new FutureTask<>(() -> {
            String text = new String(process.getInputStream().readAllBytes(), UTF_8);
            process.waitFor();
            return text;
        });
        DaemonThreads.named("exec-plugin").newThread(output).start();
        try {
            String text = output.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (process.exitValue() != 0) {
                throw failed("failed with exit code " + process.exitValue(), LOG_IN);
            }
            return text;
        } catch (TimeoutException | ExecutionException e) {
            throw failed("did not answer within " + TIMEOUT.toMinutes() + " minutes", LOG_IN);
        } finally {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }

    private Credential parse(String output) {
        var reply =
                new KubeconfigEntry(exec.file(), "", "the output of the credential plugin " + program, json(output));
        if (!reply.text("apiVersion").equals(exec.text("apiVersion"))) {
            throw failed(
                    "is configured to use API version " + exec.text("apiVersion") + ", but returned \""
                            + reply.text("apiVersion") + "\"",
                    "update the plugin, or the kubeconfig");
        }
        KubeconfigEntry status = reply.child("status");
        boolean hasCertificate = status.has("clientCertificateData");
        if (hasCertificate != status.has("clientKeyData")) {
            throw failed("returned only a certificate or a key, not both", LOG_IN);
        }
        if (!hasCertificate && !status.has("token")) {
            throw failed("did not return a token or a certificate", LOG_IN);
        }
        return new Credential(
                Credential.bearer(status.text("token")),
                hasCertificate
                        ? Optional.of(UserCredentials.certificate(
                                status, status.text("clientCertificateData"), status.text("clientKeyData")))
                        : Optional.empty(),
                status.has("expirationTimestamp")
                        ? KubeTimeFormat.parse(status.text("expirationTimestamp"))
                                .orElseThrow(() -> failed("returned an invalid expirationTimestamp", "update it"))
                        : Instant.MAX);
    }

    private JsonNode json(String output) {
        InputException undecodable = failed("did not print an ExecCredential", LOG_IN);
        try {
            return Yaml.read(output, program).stream()
                    .<JsonNode>map(document -> document.json())
                    .findFirst()
                    .filter(json -> json.isObject()
                            && json.path("kind").asText("ExecCredential").equals("ExecCredential"))
                    .orElseThrow(() -> undecodable);
        } catch (InputException mayQuoteASecret) {
            throw undecodable;
        }
    }

    private InputException failed(String problem, String remedy) {
        return new InputException("the credential plugin " + program + " " + problem, remedy);
    }
}
