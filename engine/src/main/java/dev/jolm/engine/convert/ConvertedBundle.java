package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.catalog.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A bundle in today's form. Converting it again changes nothing.
 *
 * @param changes empty if it needed none
 */
public record ConvertedBundle(Manifests manifests, List<ConversionNote> changes) {
    /** What conversion cannot mend. Whoever asked for it must be told. */
    public static final String CAUTION =
            "the operator's own code may still call removed APIs, and then fails when it runs";

    public static ConvertedBundle of(Manifests original) {
        List<ObjectNode> objects = new ArrayList<>();
        List<ConversionNote> conversionNotes = new ArrayList<>();
        for (ObjectNode object : original.objects()) {
            Optional<ConvertedObject> converted = ConvertedObject.of(new KubeObject(object));
            objects.add(converted.map(ConvertedObject::json).orElse(object));
            converted.map(ConvertedObject::change).ifPresent(conversionNotes::add);
        }
        return new ConvertedBundle(Manifests.of(objects, original.csv().name()), List.copyOf(conversionNotes));
    }
}
