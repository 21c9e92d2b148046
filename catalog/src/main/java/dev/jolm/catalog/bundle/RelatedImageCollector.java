package dev.jolm.catalog.bundle;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The images that a release needs. */
public final class RelatedImageCollector {
    private RelatedImageCollector() {}

    /**
     * The CSV's related images, its container images and the bundle image, sorted by image.
     *
     * @param warnings receives a message for each malformed reference, which is omitted
     */
    public static List<CsvSpec.RelatedImage> of(CsvSpec csv, String bundleImage, Consumer<MessageWithRemedy> warnings) {
        List<CsvSpec.RelatedImage> images = new ArrayList<>(csv.relatedImages());
        Set<String> named = images.stream().map(CsvSpec.RelatedImage::image).collect(toSet());
        Stream.concat(
                        Stream.of(bundleImage),
                        csv.deployments().stream()
                                .flatMap(deployment -> containerImages(
                                        Objects.requireNonNullElseGet(deployment.spec(), Json::object))))
                .filter(image -> !named.contains(image))
                .forEach(image -> images.add(new CsvSpec.RelatedImage("", image)));
        Map<Boolean, List<CsvSpec.RelatedImage>> wellFormed = images.stream()
                .filter(related -> !related.image().isEmpty())
                .distinct()
                .sorted(Comparator.comparing(CsvSpec.RelatedImage::image).thenComparing(CsvSpec.RelatedImage::name))
                .collect(Collectors.partitioningBy(related -> ImageReferenceValidator.isWellFormed(related.image())));
        wellFormed
                .getOrDefault(false, List.of())
                .forEach(related -> warnings.accept(ImageReferenceValidator.errorMessage(related.image())));
        return wellFormed.getOrDefault(true, List.of());
    }

    /** A CSV's related images and then its other container images, unvalidated. The spec can be any JSON. */
    public static List<CsvSpec.RelatedImage> namedIn(JsonNode csvSpec) {
        List<CsvSpec.RelatedImage> images = Json.items(csvSpec.path("relatedImages"))
                .map(image -> new CsvSpec.RelatedImage(Json.text(image.path("name")), Json.text(image.path("image"))))
                .toList();
        Set<String> named = images.stream().map(CsvSpec.RelatedImage::image).collect(toSet());
        Stream<CsvSpec.RelatedImage> others = Json.items(csvSpec.at("/install/spec/deployments"))
                .flatMap(deployment -> containerImages(deployment.path("spec")))
                .filter(image -> !image.isEmpty() && !named.contains(image))
                .distinct()
                .map(image -> new CsvSpec.RelatedImage("", image));
        return Stream.concat(images.stream(), others).toList();
    }

    /** Every well-formed image of a catalog entry: the bundle image, its related images, and those in an inline CSV. */
    public static Set<String> of(Bundle bundle) {
        Bundle.Details details = bundle.details().get();
        Stream<CsvSpec.RelatedImage> carried = CsvMetadata.csvAmong(details.objects()).stream()
                .flatMap(csv ->
                        of(BundleManifests.of(List.of(csv), bundle.name()).csv().spec(), "", complaint -> {}).stream());
        return Stream.concat(
                        Stream.of(bundle.image()),
                        Stream.concat(details.relatedImages().stream(), carried).map(CsvSpec.RelatedImage::image))
                .filter(ImageReferenceValidator::isWellFormed)
                .collect(toSet());
    }

    private static Stream<String> containerImages(JsonNode deploymentSpec) {
        JsonNode pod = deploymentSpec.at("/template/spec");
        return Stream.of("initContainers", "containers")
                .flatMap(list -> Json.items(pod.path(list)))
                .map(container -> Json.text(container.path("image")));
    }
}
