package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The label that makes an object a component of an Operator. Its value is empty. */
public final class OperatorComponentLabel {
    private static final int MAX_NAME_LENGTH = 63;
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?");
    private static final Pattern OBJECT_NAME =
            Pattern.compile("[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*");

    private OperatorComponentLabel() {}

    /** The label key for a package that is subscribed to in a namespace. */
    public static String of(String packageName, String namespace) {
        return forOperator(packageName + "." + namespace);
    }

    public static String forOperator(String name) {
        return Labels.COMPONENT_PREFIX
                + (name.length() <= MAX_NAME_LENGTH
                        ? name
                        : name.substring(0, MAX_NAME_LENGTH).replaceFirst("[._-]+$", ""));
    }

    /** Whether this is a valid label key. A Subscription's package name can be any string. */
    public static boolean isValid(String label) {
        return VALID.matcher(label.substring(Labels.COMPONENT_PREFIX.length())).matches();
    }

    /** The name of the Operator that a label refers to; empty if it is not a valid object name. */
    public static Optional<String> operator(String label) {
        return Optional.of(label.substring(Labels.COMPONENT_PREFIX.length())).filter(OBJECT_NAME.asMatchPredicate());
    }

    /** The component labels that an object has. */
    public static Map<String, String> on(Resource object) {
        Map<String, String> labels = new TreeMap<>(object.labels());
        labels.keySet().removeIf(key -> !key.startsWith(Labels.COMPONENT_PREFIX));
        return labels;
    }

    /** Adds the owner's component labels to an object that is being built. */
    public static ObjectNode inherit(Resource owner, ObjectNode object) {
        on(owner).forEach((key, value) -> object.withObject("/metadata/labels").put(key, value));
        return object;
    }
}
