package dev.jolm.engine.preview;

import dev.jolm.api.Resource;

/**
 * What becomes of one object.
 *
 * @param namespace {@link #EVERY_NAMESPACE} for the copies of a CSV that serves all namespaces
 * @param diff for an update, a unified diff of the live object's YAML; else empty
 * @param withheld why an update comes with no diff; else empty
 */
public record ObjectChange(Action action, String kind, String namespace, String name, String diff, String withheld) {
    public static final String EVERY_NAMESPACE = "*";

    /** The write that it gets. */
    public enum Action {
        Create,
        Update,
        Delete
    }

    public static ObjectChange of(Action action, Resource object) {
        return new ObjectChange(action, object.kind(), object.namespace(), object.name(), "", "");
    }

    public static ObjectChange updated(Resource object, String diff) {
        return new ObjectChange(Action.Update, object.kind(), object.namespace(), object.name(), diff, "");
    }

    public static ObjectChange withheld(Resource object, String why) {
        return new ObjectChange(Action.Update, object.kind(), object.namespace(), object.name(), "", why);
    }
}
