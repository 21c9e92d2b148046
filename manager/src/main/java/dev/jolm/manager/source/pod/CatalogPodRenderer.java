package dev.jolm.manager.source.pod;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.registry.node.IdleContainer;
import dev.jolm.registry.oci.ImageReference;
import io.fabric8.kubernetes.api.model.Capabilities;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.GRPCActionBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SeccompProfile;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.TCPSocketAction;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Renders the pods of one CatalogSource, according to its {@code grpcPodConfig} and its namespace. */
public final class CatalogPodRenderer {
    public static final int PORT = 50_051;

    /** The container that serves requests. */
    static final String SERVER = "registry-server";

    /** The container that only exposes an image's files to the helper. */
    static final String IDLE = "image";

    private static final long USER = 1001;
    private static final Pattern QUANTITY = Pattern.compile("([0-9]{1,18}(?:\\.[0-9]{1,9})?)(?:([KMGT])i|([kMGT]))?");

    private final CatalogSource source;
    private final Resource namespace;
    private final boolean global;
    private final String globalPullSecret;
    private final JsonNode config;

    CatalogPodRenderer(CatalogSource source, Resource namespace, boolean global, String globalPullSecret) {
        this.source = source;
        this.namespace = namespace;
        this.global = global;
        this.globalPullSecret = globalPullSecret;
        this.config = source.json().at("/spec/grpcPodConfig");
    }

    /** Runs the image's own catalog server. */
    PodSpec running(ImageReference image) {
        ContainerBuilder server = listening(pulling(SERVER, image), grpcProbe());
        goMemoryLimit().ifPresent(limit -> server.addToEnv(new EnvVar("GOMEMLIMIT", limit, null)));
        PodSpec spec = base().withContainers(withMemoryTarget(server).build()).build();
        boolean enforced = namespace.label("pod-security.kubernetes.io/enforce").equals(Optional.of("restricted"));
        return security().equals("restricted") || (security().isEmpty() && enforced) ? restrict(spec) : spec;
    }

    /** Runs the helper to serve a directory of the image as a catalog. */
    PodSpec serving(ImageReference image, String directory, String helper) {
        ContainerBuilder server = listening(helperContainer(SERVER, helper, "catalog", "--", directory), grpcProbe());
        return withHelper(image, helper, withMemoryTarget(server));
    }

    /** Runs the helper to serve the image's manifests. */
    PodSpec unpacking(ImageReference image, String helper) {
        Probe probe = new ProbeBuilder()
                .withTcpSocket(new TCPSocketAction(null, new IntOrString(PORT)))
                .build();
        PodSpec spec = withHelper(image, helper, listening(helperContainer(SERVER, helper, "bundle"), probe));
        spec.setRestartPolicy("OnFailure");
        return spec;
    }

    /** A container can read another's files only if both have the same user and group. */
    private PodSpec withHelper(ImageReference image, String helper, ContainerBuilder reader) {
        Container idle = pulling(IDLE, image)
                .withWorkingDir("/")
                .withCommand(IdleContainer.COMMAND)
                .addToVolumeMounts(
                        mount("helper", IdleContainer.SHARED).withReadOnly(true).build())
                .build();
        PodSpec spec = base().withShareProcessNamespace(true)
                .withTerminationGracePeriodSeconds(1L)
                .withInitContainers(
                        helperContainer("prepare", helper, "prepare").build())
                .withContainers(idle, reader.build())
                .withVolumes(emptyDir("helper"), emptyDir("tmp"))
                .withSecurityContext(
                        new PodSecurityContextBuilder().withRunAsGroup(0L).build())
                .build();
        if (security().equals("legacy")) {
            spec.getSecurityContext().setRunAsUser(0L);
            return spec;
        }
        return restrict(spec);
    }

    private PodSpecBuilder base() {
        var spec = new PodSpecBuilder().withAutomountServiceAccountToken(false).withEnableServiceLinks(false);
        if (config.path("nodeSelector").isEmpty()) {
            spec.withNodeSelector(Map.of("kubernetes.io/os", "linux"));
        }
        // Copied as written. A typed model would drop empty lists, which changes the pod's hash.
        Stream.of("nodeSelector", "tolerations", "affinity")
                .filter(field -> !config.path(field).isEmpty())
                .forEach(field -> spec.addToAdditionalProperties(field, config.path(field)));
        source.annotation("operatorframework.io/priorityclass")
                .filter(name -> !name.isEmpty())
                .or(() -> Optional.of(Json.text(config.path("priorityClassName"))))
                .filter(name -> !name.isEmpty())
                .ifPresent(spec::withPriorityClassName);
        // A pod can name only Secrets of its own namespace, and a copy would be readable there.
        Stream.concat(source.spec().secrets().stream(), Stream.of(global ? globalPullSecret : ""))
                .filter(name -> !name.isEmpty())
                .distinct()
                .forEach(spec::addNewImagePullSecret);
        return spec;
    }

    /**
     * A tenant's image is always pulled. Otherwise the node could reuse an image pulled with another tenant's secret.
     */
    private ContainerBuilder pulling(String name, ImageReference image) {
        return container(name, image.toString())
                .withImagePullPolicy(global && image.isPinned() ? "IfNotPresent" : "Always");
    }

    private static ContainerBuilder helperContainer(String name, String helper, String... task) {
        return container(name, helper)
                .withImagePullPolicy("IfNotPresent")
                .withArgs("helper")
                .addToArgs(task)
                .withVolumeMounts(
                        mount("helper", IdleContainer.SHARED).build(),
                        mount("tmp", "/tmp").build());
    }

    private static ContainerBuilder container(String name, String image) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withResources(requests("50Mi"));
    }

    private ContainerBuilder withMemoryTarget(ContainerBuilder container) {
        return config.hasNonNull("memoryTarget")
                ? container.withResources(requests(config.path("memoryTarget").asText()))
                : container;
    }

    /** The quantity is not parsed here, because the API server rejects an invalid one with a better message. */
    private static ResourceRequirements requests(String memory) {
        return new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity("10m"))
                .addToRequests("memory", new Quantity(memory, ""))
                .build();
    }

    private static Volume emptyDir(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withEmptyDir(new EmptyDirVolumeSource())
                .build();
    }

    private static VolumeMountBuilder mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path);
    }

    private static Probe grpcProbe() {
        return new ProbeBuilder()
                .withGrpc(new GRPCActionBuilder().withPort(PORT).build())
                .build();
    }

    private static ContainerBuilder listening(ContainerBuilder container, Probe check) {
        Probe probe = check.edit().withTimeoutSeconds(5).build();
        return container
                .withPorts(new ContainerPortBuilder()
                        .withName("grpc")
                        .withContainerPort(PORT)
                        .build())
                .withStartupProbe(probe.edit()
                        .withPeriodSeconds(1)
                        .withFailureThreshold(600)
                        .build())
                .withReadinessProbe(probe)
                .withLivenessProbe(probe.edit().withFailureThreshold(6).build());
    }

    /** GOMEMLIMIT accepts only whole numbers, in bytes or binary units. */
    private Optional<String> goMemoryLimit() {
        Matcher quantity = QUANTITY.matcher(Json.text(config.path("memoryTarget")));
        if (!quantity.matches()) {
            return Optional.empty();
        }
        boolean binary = quantity.group(2) != null;
        if (binary && !quantity.group(1).contains(".")) {
            return Optional.of(quantity.group() + "B");
        }
        String unit = binary ? quantity.group(2) : quantity.group(3);
        int power = unit == null ? 0 : "KMGT".indexOf(unit.toUpperCase(Locale.ROOT)) + 1;
        BigDecimal scale = BigDecimal.valueOf(binary ? 1024 : 1000).pow(power);
        return Optional.of(new BigDecimal(quantity.group(1)).multiply(scale).toBigInteger() + "B");
    }

    private String security() {
        return Json.text(config.path("securityContextConfig"));
    }

    /** OpenShift assigns the user ID itself and rejects any other. */
    private PodSpec restrict(PodSpec spec) {
        var pod = new PodSecurityContextBuilder(spec.getSecurityContext())
                .withRunAsNonRoot(true)
                .withSeccompProfile(new SeccompProfile(null, "RuntimeDefault"));
        if (namespace.annotation("openshift.io/sa.scc.uid-range").isEmpty()) {
            pod.withRunAsUser(USER);
        }
        spec.setSecurityContext(pod.build());
        SecurityContext confined = new SecurityContextBuilder()
                .withAllowPrivilegeEscalation(false)
                .withCapabilities(new Capabilities(List.of(), List.of("ALL")))
                .build();
        Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
                .forEach(container -> container.setSecurityContext(confined));
        return spec;
    }
}
