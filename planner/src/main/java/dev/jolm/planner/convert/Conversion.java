package dev.jolm.planner.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.model.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A bundle in today's form. Converting it again changes nothing.
 *
 * @param changes empty if it needed none
 */
public record Conversion(Manifests manifests, List<Change> changes) {
    /** What conversion cannot mend. Whoever asked for it must be told. */
    public static final String CAUTION =
            "the operator's own code may still call removed APIs, and then fails when it runs";

    public static Conversion of(Manifests original) {
        List<ObjectNode> objects = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        for (ObjectNode object : original.objects()) {
            Optional<Converted> converted = Converted.of(new KubeObject(object));
            objects.add(converted.map(Converted::json).orElse(object));
            converted.map(Converted::change).ifPresent(changes::add);
        }
        return new Conversion(Manifests.of(objects, original.csv().name()), List.copyOf(changes));
    }
}
