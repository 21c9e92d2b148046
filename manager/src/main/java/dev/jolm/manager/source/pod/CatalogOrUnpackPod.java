package dev.jolm.manager.source.pod;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Resource;
import dev.jolm.registry.EgressAddressFilter;
import dev.jolm.registry.RegistryException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pod that the manager created for an image. Binding fabric8's Pod model would cost megabytes for four fields. */
record CatalogOrUnpackPod(ObjectNode json, FirstContainer container, Status status) implements Resource {
    private static final Pattern IMAGE_ID = Pattern.compile("@(sha256:[0-9a-f]{64})$");

    /** The container with the catalog or bundle image. */
    record FirstContainer(String name, String image) {}

    record Status(String phase, String podIP) {}

    static CatalogOrUnpackPod of(Resource pod) {
        return new CatalogOrUnpackPod(
                pod.json(),
                Json.bind(pod.json().at("/spec/containers/0"), FirstContainer.class, "spec.containers[0]"),
                Json.bind(pod.json().path("status"), Status.class, "status"));
    }

    boolean isReady() {
        return isTrue("Ready") && !isDeleting() && !isTerminated() && ip().isPresent();
    }

    /** Whether the pod was evicted, preempted or lost with its node, and so will not run again. */
    boolean isTerminated() {
        return Set.of("Failed", "Succeeded").contains(status.phase) || isTrue("DisruptionTarget");
    }

    Instant created() {
        return KubeTimeFormat.parse(text("/metadata/creationTimestamp")).orElse(Instant.EPOCH);
    }

    InetSocketAddress address() {
        return new InetSocketAddress(ip().orElseThrow(), CatalogPodRenderer.PORT);
    }

    String hostAndPort() {
        return HostAndPort.fromParts(status.podIP, CatalogPodRenderer.PORT).toString();
    }

    boolean usesHelper() {
        return container.name.equals(CatalogPodRenderer.IDLE);
    }

    /** The digest that the node pulled; empty if it reports none, as for a preloaded image. */
    Optional<String> digest() {
        return Stream.of(container.image, status(container.name).path("imageID").asText())
                .flatMap(name -> IMAGE_ID.matcher(name).results())
                .map(found -> found.group(1))
                .findFirst();
    }

    /** @throws RegistryException if there is none */
    String requireDigest() {
        return digest().orElseThrow(() -> new RegistryException("the node reports no digest for " + container.image
                + "; push the image to a registry, or reference it by digest"));
    }

    /** Whether the image has no command to run, like those that {@code jolm catalog push} builds. */
    boolean lacksCommand() {
        return status(CatalogPodRenderer.SERVER)
                .at("/state/waiting/message")
                .asText()
                .contains("no command specified");
    }

    JsonNode status(String container) {
        return Json.items(json.at("/status/containerStatuses"))
                .filter(status -> status.path("name").asText().equals(container))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }

    private Optional<InetAddress> ip() {
        return EgressAddressFilter.literal(status.podIP);
    }
}
