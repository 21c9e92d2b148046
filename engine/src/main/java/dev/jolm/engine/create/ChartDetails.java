package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The chart that manifests were rendered from.
 *
 * @param metadata its {@code Chart.yaml}
 * @param namespace the namespace that it was rendered for
 */
public record ChartDetails(JsonNode metadata, String namespace) {
    private static final Pattern LOWEST_VERSION =
            Pattern.compile("\\s*(?:>=|\\^|~)\\s*v?(\\d+\\.\\d+(?:\\.\\d+)?)[^|]*");

    /** The parts of a CSV that the chart describes. */
    ObjectNode listing() {
        ObjectNode csv = Json.object();
        ObjectNode spec = csv.putObject("spec");
        ObjectNode annotations = csv.withObject("/metadata/annotations");
        text("/description").ifPresent(text -> {
            spec.put("description", text);
            annotations.put("description", text);
        });
        text("/sources/0").ifPresent(url -> annotations.put("repository", url));
        text("/annotations/artifacthub.io~1operatorCapabilities")
                .ifPresent(text -> annotations.put("capabilities", text));
        text("/home").ifPresent(url -> spec.set("links", Json.tree(List.of(new CsvSpec.Link("Home", url)))));
        text("/maintainers/0/name").ifPresent(name -> spec.putObject("provider").put("name", name));
        text("/kubeVersion")
                .map(LOWEST_VERSION::matcher)
                .filter(Matcher::matches)
                .flatMap(range -> Version.tolerant(range.group(1)))
                .ifPresent(version -> spec.put("minKubeVersion", version.toString()));
        Json.texts(metadata.path("keywords"))
                .forEach(keyword -> spec.withArrayProperty("keywords").add(keyword));
        Json.items(metadata.path("maintainers"))
                .filter(maintainer -> maintainer.has("email"))
                .forEach(maintainer -> spec.withArrayProperty("maintainers")
                        .add(Json.shallowCopy(maintainer).retain("name", "email")));
        return csv;
    }

    /** The custom resources that the chart shows on Artifact Hub. */
    List<KubeObject> examples() {
        return Yaml.read(
                        text("/annotations/artifacthub.io~1crdsExamples").orElse(""),
                        "the chart's artifacthub.io/crdsExamples")
                .stream()
                .flatMap(document -> ManifestTrees.objects(document.json()))
                .map(KubeObject::new)
                .toList();
    }

    private Optional<String> text(String pointer) {
        return Optional.of(Json.text(metadata.at(pointer)).strip()).filter(text -> !text.isEmpty());
    }
}
