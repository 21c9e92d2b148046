package dev.jolm.manager.v0.bundle;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.engine.convert.ConvertedObject;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.ManagerExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every distinct v1beta1 CRD that the published operators hold, converted and put to the API server. */
@Tag("reference")
@Tag("long")
class PublishedOldCrdsIT {
    private static final String OLD = "apiextensions.k8s.io/v1beta1";
    private static final Pattern OLD_CRD = Pattern.compile("(?m)^apiVersion: .?" + Pattern.quote(OLD));

    @Test
    void theApiServerAcceptsThemAll() throws IOException {
        Map<String, YamlDocument> distinct = new LinkedHashMap<>();
        try (Stream<Path> files =
                Files.walk(Path.of(requireNonNull(System.getenv("JOLM_CORPUS"), "set JOLM_CORPUS"), "operators"))) {
            files.sorted()
                    .map(PathWithDisplayName::of)
                    .filter(file -> file.name().endsWith(".yaml")
                            && OLD_CRD.matcher(file.peek(2048)).find())
                    .flatMap(file -> file.documents().stream())
                    .filter(document ->
                            document.json().path("apiVersion").asText().equals(OLD))
                    .forEach(crd -> distinct.putIfAbsent(
                            Hashes.sha256(Json.canonical(crd.json().path("spec"))), crd));
        }

        List<String> refusals =
                distinct.values().stream().flatMap(crd -> refusal(crd).stream()).toList();

        System.out.println(
                (distinct.size() - refusals.size()) + " of " + distinct.size() + " converted CRDs were accepted");
        assertThat(distinct).hasSizeGreaterThan(50);
        assertThat(refusals).isEmpty();
    }

    private static Optional<String> refusal(YamlDocument crd) {
        ObjectNode converted = ConvertedObject.of(new KubeObject((ObjectNode) crd.json()))
                .orElseThrow()
                .json();
        converted.withObject("/metadata").retain("name", "annotations");
        // A bundle's own address is a placeholder, which the manager replaces.
        converted.withObject("/spec").remove("conversion");
        try {
            ManagerExtension.kube().dryRun().create(BuiltInTypes.CRD, converted);
            return Optional.empty();
        } catch (ApiException e) {
            return e.isConflict()
                    ? Optional.empty()
                    : Optional.of(crd.location() + ": " + UntrustedTextFormatter.shorten(e.getMessage(), 500) + "\n");
        }
    }
}
