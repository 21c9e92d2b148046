package dev.jolm.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * A write, reduced to what tells a repetition from progress.
 *
 * @param trackedName the name under which the object's writes are counted
 * @param fields a hash of which part of the object it sets; each part has its own backoff
 * @param content a hash of the values that it sets
 * @param replacedStatus a hash of the status that it replaces, if that is known
 * @param body what it sets, in the shape of the object
 */
record WriteFingerprint(
        Resource object,
        String trackedName,
        Verb verb,
        int fields,
        int content,
        OptionalInt replacedStatus,
        JsonNode body) {

    enum Verb {
        CREATE,
        UPDATE,
        STATUS,
        DELETE
    }

    static WriteFingerprint create(Resource object) {
        return new WriteFingerprint(
                object, object.name(), Verb.CREATE, 0, contentOf(object), OptionalInt.empty(), object.json());
    }

    /** A create that repeats every other with the same identity, whatever their names and contents are. */
    static WriteFingerprint replacement(Resource object, String identity) {
        return new WriteFingerprint(object, identity, Verb.CREATE, 0, 0, OptionalInt.empty(), object.json());
    }

    static WriteFingerprint apply(Resource object, String fieldManager) {
        return update(object, fieldManager.hashCode(), contentOf(object), object.json());
    }

    static WriteFingerprint patch(Resource live, ObjectNode patch) {
        ObjectNode body = Json.shallowCopy(patch);
        body.set("metadata", Json.shallowCopy(patch.path("metadata")).without("resourceVersion"));
        return update(live, Objects.hash(live.uid(), paths(body)), changes(body, live.json()), body);
    }

    static WriteFingerprint status(Resource live, JsonNode status) {
        boolean metadataOnly = !live.json().has("spec") && !live.json().has("status");
        return new WriteFingerprint(
                live,
                live.name(),
                Verb.STATUS,
                live.uid().hashCode(),
                status.hashCode(),
                metadataOnly ? OptionalInt.empty() : OptionalInt.of(statusOf(live)),
                Json.object().putNull("status"));
    }

    static WriteFingerprint delete(Resource live) {
        return new WriteFingerprint(
                live, live.name(), Verb.DELETE, 0, live.uid().hashCode(), OptionalInt.empty(), Json.object());
    }

    static int statusOf(Resource object) {
        return object.json().path("status").hashCode();
    }

    private static WriteFingerprint update(Resource object, int fields, int content, JsonNode body) {
        return new WriteFingerprint(object, object.name(), Verb.UPDATE, fields, content, OptionalInt.empty(), body);
    }

    /** A generated Secret has new keys each time that it is restored, so only its owners tell two writes apart. */
    private static int contentOf(Resource object) {
        return BuiltInTypes.SECRET.matches(object.gvk())
                ? Objects.hash(object.owners(), object.labels())
                : object.json().hashCode();
    }

    private static int paths(JsonNode patch) {
        return patch.propertyStream()
                .mapToInt(field -> field.getKey().hashCode() * (31 * paths(field.getValue()) + 1))
                .sum();
    }

    /** Removing a different value each time, such as a request that has been handled, is progress. */
    private static int changes(JsonNode patch, JsonNode live) {
        if (!patch.isObject()) {
            return patch.isNull() ? ~live.hashCode() : patch.hashCode();
        }
        return patch.propertyStream()
                .mapToInt(
                        field -> (field.getKey().hashCode() | 1) * changes(field.getValue(), live.path(field.getKey())))
                .sum();
    }
}
