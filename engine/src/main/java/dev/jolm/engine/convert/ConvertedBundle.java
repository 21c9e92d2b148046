package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.catalog.BundleManifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A bundle converted to current APIs. Conversion is idempotent.
 *
 * @param changes empty if nothing had to be converted
 */
public record ConvertedBundle(BundleManifests manifests, List<ConversionNote> changes) {
    /** What conversion cannot fix. Always show this to the user who requested the conversion. */
    public static final String CAUTION = "the operator's code may still call removed APIs, which will fail at runtime";

    public static ConvertedBundle of(BundleManifests original) {
        List<ObjectNode> objects = new ArrayList<>();
        List<ConversionNote> conversionNotes = new ArrayList<>();
        for (ObjectNode object : original.objects()) {
            Optional<ConvertedObject> converted = ConvertedObject.of(new KubeObject(object));
            objects.add(converted.map(ConvertedObject::json).orElse(object));
            converted.map(ConvertedObject::change).ifPresent(conversionNotes::add);
        }
        return new ConvertedBundle(BundleManifests.of(objects, original.csv().name()), List.copyOf(conversionNotes));
    }
}
