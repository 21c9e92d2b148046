package dev.jolm.engine.preview;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import dev.jolm.engine.patch.ImageRewrites;
import java.util.List;
import java.util.Set;

/** The pod images and related images that a change adds and removes. */
@JsonInclude(Include.ALWAYS)
public record ImageChangePreview(List<String> added, List<String> removed) {
    public static final ImageChangePreview NONE = new ImageChangePreview(List.of(), List.of());

    public static ImageChangePreview between(Set<String> earlier, Set<String> later) {
        return new ImageChangePreview(onlyIn(later, earlier), onlyIn(earlier, later));
    }

    /** A release's images, under the names that are pulled. */
    public static Set<String> images(ClusterServiceVersion csv, ImageRewrites rewrites) {
        return RelatedImageCollector.of(csv.spec(), "", malformed -> {}).stream()
                .map(related -> rewrites.rewrite(related.image()))
                .collect(toSet());
    }

    private static List<String> onlyIn(Set<String> one, Set<String> other) {
        return one.stream().filter(image -> !other.contains(image)).sorted().toList();
    }
}
