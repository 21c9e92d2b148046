package dev.jolm.engine.diagnosis;

import static java.util.Comparator.comparing;

import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.PodFailureReason;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Diagnoses containers that cannot start because a referenced object is missing or the runtime rejects them. */
final class ContainerStartDiagnostics {
    private static final String NAME = "([-._a-zA-Z0-9]{1,253})";
    private static final Pattern NO_OBJECT = Pattern.compile("(secret|configmap)s? \"" + NAME + "\" not found");
    private static final Pattern NO_KEY =
            Pattern.compile("couldn't find key " + NAME + " in (Secret|ConfigMap) [-a-z0-9]+/" + NAME);
    private static final Pattern NO_VOLUME_KEY =
            Pattern.compile("volume \"" + NAME + "\" : .*references non-existent (secret|config) key: " + NAME);
    private static final Set<String> WAITING =
            Set.of("CreateContainerConfigError", "CreateContainerError", "RunContainerError");
    private static final Set<String> RUNTIME_ERRORS = Set.of("StartError", "ContainerCannotRun");
    private static final Set<String> SETUP_FAILURES =
            Set.of("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox");
    private static final Set<String> PAST_SETUP = Set.of("Pulling", "Pulled", "Created", "Started");
    private static final Duration ONE_ROUND = Duration.ofSeconds(2);

    private ContainerStartDiagnostics() {}

    static Optional<PodFailure> cause(PodContainer container) {
        boolean waiting = WAITING.contains(container.waitingReason());
        boolean runtimeError =
                RUNTIME_ERRORS.contains(container.lastRun().path("reason").asText())
                        && !container.status().path("state").has("running");
        if (!waiting && !runtimeError) {
            return Optional.empty();
        }
        String message = waiting
                ? container.waitingMessage()
                : container.lastRun().path("message").asText();
        return Optional.of(missing(container.pod(), message)
                .orElseGet(() -> runtimeFailure(container, message))
                .quoting(List.of(message)));
    }

    /** Volumes and networking are set up before any container starts, and their failures appear only in events. */
    static Optional<PodFailure> setup(Resource pod, PodDiagnosisLookups evidence) {
        boolean unstarted = PodContainer.in(pod)
                .findFirst()
                .filter(first -> Set.of("ContainerCreating", "PodInitializing").contains(first.waitingReason()))
                .isPresent();
        if (!unstarted) {
            return Optional.empty();
        }
        List<PodEvent> events = PodEvent.of(pod, evidence);
        if (events.stream().anyMatch(event -> PAST_SETUP.contains(event.reason()))) {
            return Optional.empty();
        }
        List<PodEvent> failures = events.stream()
                .filter(event -> SETUP_FAILURES.contains(event.reason()))
                .toList();
        List<PodEvent> named = failures.stream()
                .filter(event -> missing(pod, event.message()).isPresent())
                .toList();
        // A volume that is missing from the kubelet's latest round of retries has since been mounted.
        return named.stream()
                .filter(event ->
                        event.time().plus(ONE_ROUND).isAfter(named.get(0).time()))
                .min(comparing(PodEvent::message))
                .flatMap(event ->
                        missing(pod, event.message()).map(podFailure -> podFailure.quoting(List.of(event.message()))))
                .or(() -> failures.stream().findFirst().map(ContainerStartDiagnostics::setupFailure));
    }

    private static PodFailure setupFailure(PodEvent event) {
        String part = event.reason().equals("FailedCreatePodSandBox") ? "network and sandbox" : "volumes";
        return new PodFailure(
                        PodFailureReason.PodSetupFailed,
                        "the node cannot set up the pod's " + part,
                        "fix the problem in the pod's events; jolm why shows them")
                .quoting(List.of(event.message()));
    }

    private static Optional<PodFailure> missing(Resource pod, String message) {
        Matcher object = NO_OBJECT.matcher(message);
        if (object.find()) {
            return Optional.of(missing(
                    object.group(1), new ObjectKey(pod.namespace(), object.group(2)) + " does not exist", "create it"));
        }
        Matcher key = NO_KEY.matcher(message);
        if (key.find()) {
            return Optional.of(missing(
                    key.group(2),
                    new ObjectKey(pod.namespace(), key.group(3)) + " has no key " + key.group(1),
                    "add that key"));
        }
        Matcher volume = NO_VOLUME_KEY.matcher(message);
        return volume.find()
                ? Optional.of(missing(
                        volume.group(2),
                        source(pod, volume.group(1)) + " has no key " + volume.group(3),
                        "add that key"))
                : Optional.empty();
    }

    private static String source(Resource pod, String volumeName) {
        return Json.items(pod.json().at("/spec/volumes"))
                .filter(volume -> volume.path("name").asText().equals(volumeName))
                .map(volume -> volume.at("/secret/secretName")
                        .asText(volume.at("/configMap/name").asText()))
                .filter(name -> !name.isEmpty())
                .map(name -> new ObjectKey(pod.namespace(), name).toString())
                .findFirst()
                .orElse("of volume " + volumeName);
    }

    private static PodFailure missing(String kind, String what, String remedy) {
        boolean secret = kind.equalsIgnoreCase("secret");
        return new PodFailure(
                secret ? PodFailureReason.MissingSecret : PodFailureReason.MissingConfigMap,
                (secret ? "Secret " : "ConfigMap ") + what,
                remedy + ", and the pod will start automatically");
    }

    private static PodFailure runtimeFailure(PodContainer container, String message) {
        if (message.contains("runAsNonRoot")) {
            return new PodFailure(
                    PodFailureReason.ContainerCannotStart,
                    container.describe()
                            + " must run as non-root, but its image does not specify a numeric non-root user",
                    "use a release whose image has a numeric USER, or whose CSV sets securityContext.runAsUser");
        }
        if (message.contains("exec: ") || message.contains("executable file")) {
            return new PodFailure(
                    PodFailureReason.ContainerCannotStart,
                    "the command of " + container.describe() + " is not in its image, or is not executable",
                    "fix the command or the image in the CSV");
        }
        return new PodFailure(
                PodFailureReason.ContainerCannotStart,
                "the container runtime cannot start " + container.describe(),
                "fix the problem that the runtime reports; jolm why shows its error");
    }
}
