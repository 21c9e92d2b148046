package dev.jolm.planner.group;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import java.util.Map;
import java.util.TreeMap;

/** The label that makes an object a component of an Operator. Its value is empty. */
public final class ComponentLabel {
    private static final int MAX_NAME_LENGTH = 63;

    private ComponentLabel() {}

    /** The label's key for a package that is subscribed to in a namespace. */
    public static String of(String packageName, String namespace) {
        String name = packageName + "." + namespace;
        return Labels.COMPONENT_PREFIX + (name.length() <= MAX_NAME_LENGTH ? name : name.substring(0, MAX_NAME_LENGTH).replaceFirst("[._-]+$", ""));
    }

    /** The component labels that an object has. */
    public static Map<String, String> on(Resource object) {
        Map<String, String> labels = new TreeMap<>(object.labels());
        labels.keySet().removeIf(key -> !key.startsWith(Labels.COMPONENT_PREFIX));
        return labels;
    }

    /** Gives an object under construction the component labels of its owner. */
    public static ObjectNode inherit(Resource owner, ObjectNode object) {
        on(owner).forEach((key, value) -> object.withObject("/metadata/labels").put(key, value));
        return object;
    }
}
