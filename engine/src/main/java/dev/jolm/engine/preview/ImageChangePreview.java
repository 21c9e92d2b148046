package dev.jolm.engine.preview;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The pod images and related images that a change adds and removes. */
@JsonInclude(Include.ALWAYS)
public record ImageChangePreview(List<String> added, List<String> removed) {
    public static final ImageChangePreview NONE = new ImageChangePreview(List.of(), List.of());

    public static ImageChangePreview between(
            Collection<ClusterServiceVersion> before, Collection<ClusterServiceVersion> after) {
        Set<String> earlier = images(before);
        Set<String> later = images(after);
        return new ImageChangePreview(onlyIn(later, earlier), onlyIn(earlier, later));
    }

    private static Set<String> images(Collection<ClusterServiceVersion> csvs) {
        return csvs.stream()
                .flatMap(csv -> RelatedImageCollector.of(csv.spec(), "", malformed -> {}).stream())
                .map(CsvSpec.RelatedImage::image)
                .collect(toSet());
    }

    private static List<String> onlyIn(Set<String> one, Set<String> other) {
        return one.stream().filter(image -> !other.contains(image)).sorted().toList();
    }
}
