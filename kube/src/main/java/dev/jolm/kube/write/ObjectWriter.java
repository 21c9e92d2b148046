package dev.jolm.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Performs a controller's writes. No-op writes are skipped, and results are visible in the caches immediately. A write
 * that keeps being undone is delayed, with an exception that {@linkplain ApiException#isContested is contested}.
 */
public final class ObjectWriter {
    private static final Logger LOG = LoggerFactory.getLogger(ObjectWriter.class);

    /** The state shared by a writer and the writers derived from it. */
    private record Shared(
            KubeClient kube,
            CacheRegistry caches,
            EventRecorder events,
            WriteLoopGuard guard,
            String impersonationMarker) {}

    private final Shared shared;
    private final KubeClient kube;
    private final String fieldManager;
    private final Consumer<String> warnings;

    /** @param impersonationMarker the user attribute by which admission can recognize impersonated requests */
    public ObjectWriter(
            KubeClient kube,
            CacheRegistry caches,
            EventRecorder events,
            InstantSource clock,
            String impersonationMarker) {
        this(
                new Shared(kube, caches, events, new WriteLoopGuard(clock), impersonationMarker),
                kube,
                KubeClient.FIELD_MANAGER,
                warning -> {});
    }

    private ObjectWriter(Shared shared, KubeClient kube, String fieldManager, Consumer<String> warnings) {
        this.shared = shared;
        this.kube = kube.warningsTo(warnings);
        this.fieldManager = fieldManager;
        this.warnings = warnings;
    }

    /** Writes with the permissions of a ServiceAccount, if there is one. */
    public ObjectWriter impersonating(Optional<ObjectKey> serviceAccount) {
        return serviceAccount
                .map(account ->
                        new ObjectWriter(shared, kube.as(account, shared.impersonationMarker), fieldManager, warnings))
                .orElse(this);
    }

    /** Writes with the controller's own permissions again. */
    public ObjectWriter unscoped() {
        return new ObjectWriter(shared, shared.kube, fieldManager, warnings);
    }

    /** Writes through another client of the same cluster. */
    public ObjectWriter using(KubeClient client) {
        return new ObjectWriter(shared, client, fieldManager, warnings);
    }

    /** For a second, independent set of fields on an object. The caches must keep this field manager's entries. */
    public ObjectWriter fieldManager(String name) {
        return new ObjectWriter(shared, kube, name, warnings);
    }

    public ObjectWriter warningsTo(Consumer<String> listener) {
        return new ObjectWriter(shared, kube, fieldManager, listener);
    }

    /** The objects whose writes are being delayed, or were in the last few minutes. */
    public List<ContestedObject> contested() {
        return shared.guard.contested();
    }

    /** Reads an object from the API server, with the controller's own permissions. Empty if its kind is not served. */
    public Optional<KubeObject> readLive(Resource object) {
        return shared.caches.apis().find(object.gvk()).flatMap(type -> shared.kube.get(type, object.key()));
    }

    /**
     * Whether the cached object is the result of applying this one, with none of its fields changed or removed since.
     */
    public boolean isCurrent(ObjectNode desired) {
        return isCurrent(desired, List.of());
    }

    /** As above, but others may have changed the fields at these paths, such as {@code spec.ports[0].name}. */
    public boolean isCurrent(ObjectNode desired, List<String> sharedFields) {
        return current(desired, sharedFields).isPresent();
    }

    /**
     * Server-side apply, unless {@link #isCurrent}. Fields added by others are kept. Fields that the server does not
     * know are dropped with a warning, as on create.
     *
     * @return the live object, which may be pruned like the objects in its cache
     */
    public Resource apply(ObjectNode desired) {
        return apply(desired, object -> {});
    }

    /** As above; {@code extras} adds fields that are written with the object, but never cause a write. */
    public Resource apply(ObjectNode desired, Consumer<ObjectNode> extras) {
        return current(desired, List.of()).orElseGet(() -> {
            ObjectNode object = LastAppliedCheck.stamp(desired, fieldManager);
            extras.accept(object);
            return write("Applied", applying(desired), () -> applyKnownFields(kube, object));
        });
    }

    /** Runs an apply as a server-side dry run, which includes authorization and admission. */
    public void dryRunApply(ObjectNode desired) {
        shared.guard.check(applying(desired), this::report);
        applyKnownFields(kube.dryRun().metadataResponses(), LastAppliedCheck.stamp(desired, fieldManager));
    }

    /** Like {@link #dryRunApply}, and returns the object as it would be stored. */
    public KubeObject previewApply(ObjectNode desired) {
        return applyKnownFields(kube.dryRun(), LastAppliedCheck.stamp(desired, fieldManager));
    }

    /** The paths of the fields that {@link #apply} would drop. */
    public List<String> unknownFields(ObjectNode desired) {
        return shared.kube.unknownFields(type(new KubeObject(desired)), desired);
    }

    public void dryRunCreate(ObjectNode object) {
        kube.dryRun().metadataResponses().create(type(new KubeObject(object)), object);
    }

    public KubeObject create(ObjectNode object) {
        var wanted = new KubeObject(object);
        return write("Created", WriteFingerprint.create(wanted), () -> kube.create(type(wanted), object));
    }

    /**
     * Creates an object whose name and content do not show whether it replaces one that another client deleted.
     *
     * @param identity the same for an object and all its replacements
     */
    public KubeObject create(ObjectNode object, String identity) {
        var wanted = new KubeObject(object);
        return write(
                "Created", WriteFingerprint.replacement(wanted, identity), () -> kube.create(type(wanted), object));
    }

    /** Creates an object whose cache holds only metadata, and sets its status. */
    public KubeObject createWithStatus(ObjectNode object, JsonNode status) {
        var wanted = new KubeObject(object);
        ApiType type = type(wanted);
        KubeObject made = write(
                "Created",
                WriteFingerprint.create(wanted),
                () -> kube.metadataResponses().create(type, object));
        return send("Wrote the status of", () -> kube.metadataResponses().updateStatus(type, made, status));
    }

    /** A JSON merge patch that fails if the object was recreated with the same name. */
    public KubeObject patch(Resource object, ObjectNode patch) {
        patch.withObject("/metadata").put("uid", object.uid());
        return write(
                "Patched", WriteFingerprint.patch(object, patch), () -> kube.patch(type(object), object.key(), patch));
    }

    /** Sets and removes labels, leaving the others alone. */
    public void label(Resource object, Map<String, String> set, Collection<String> remove) {
        patchEntries(object, "labels", set, remove);
    }

    /** Sets and removes annotations, leaving the others alone. */
    public void annotate(Resource object, Map<String, String> set, Collection<String> remove) {
        patchEntries(object, "annotations", set, remove);
    }

    /**
     * Replaces a metadata list, such as {@code finalizers}. Fails with a conflict if the object has changed since it
     * was read.
     */
    public void replaceMetadataList(Resource object, String field, List<?> items) {
        JsonNode wanted = Json.tree(items);
        if (!wanted.equals(object.metadata().has(field) ? object.metadata().get(field) : Json.array())) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("resourceVersion", object.resourceVersion())
                    .set(field, wanted);
            patch(object, patch);
        }
    }

    /** Replaces the status with a record or tree. Fails with a conflict if the status has changed since it was read. */
    public Resource status(Resource object, Object status) {
        // Round-trip through a string, so that numbers have the same node types as in a response.
        JsonNode wanted = Json.parse(Json.tree(status).toString());
        if (!wanted.equals(object.json().has("status") ? object.json().get("status") : Json.object())) {
            // Other reconcilers may have changed labels or annotations. Use the cached version to avoid a needless
            // conflict.
            Resource base = shared.caches
                    .find(object.gvk(), object.key())
                    .filter(cached -> KubeClient.hasSameStatus(object, cached))
                    .orElse(object);
            return writeStatus(object, wanted, () -> kube.replaceStatus(type(object), base, wanted));
        }
        return object;
    }

    /** Like {@link #status}, but fails with a conflict if anything in the object has changed. */
    public KubeObject updateStatus(Resource object, JsonNode status) {
        return writeStatus(object, status, () -> kube.updateStatus(type(object), object, status));
    }

    /** The object stays in its cache until the watch reports it gone. */
    public void delete(Resource object) {
        if (!object.isDeleting()) {
            WriteFingerprint attempt = WriteFingerprint.delete(object);
            shared.guard.check(attempt, this::report);
            long sentAtNanos = System.nanoTime();
            kube.delete(type(object), object).ifPresent(reply -> shared.caches.recordWrite(reply, sentAtNanos));
            shared.guard.record(attempt, object);
            LOG.info("Deleted {}", object.describe());
        }
    }

    private Optional<Resource> current(ObjectNode desired, List<String> sharedFields) {
        return cached(desired).filter(live -> LastAppliedCheck.isCurrent(desired, live, fieldManager, sharedFields));
    }

    private Optional<Resource> cached(ObjectNode desired) {
        var wanted = new KubeObject(desired);
        return shared.caches.find(wanted.gvk(), wanted.key());
    }

    private KubeObject applyKnownFields(KubeClient target, ObjectNode object) {
        ApiType type = type(new KubeObject(object));
        try {
            return target.apply(type, object, fieldManager);
        } catch (ApiException e) {
            List<String> unknown = e.getMessage().contains("field not declared in schema")
                    ? shared.kube.unknownFields(type, object)
                    : List.of();
            if (unknown.isEmpty()) {
                throw e;
            }
            unknown.forEach(path -> warnings.accept("unknown field \"" + path + "\" is ignored"));
            LastAppliedCheck.drop(object, unknown);
            return target.apply(type, object, fieldManager);
        }
    }

    private void patchEntries(Resource object, String field, Map<String, String> set, Collection<String> remove) {
        JsonNode live = object.metadata().path(field);
        ObjectNode changes = Json.object();
        remove.stream().filter(key -> live.has(key) && !set.containsKey(key)).forEach(changes::putNull);
        set.forEach((key, value) -> {
            if (!value.equals(live.path(key).textValue())) {
                changes.put(key, value);
            }
        });
        if (!changes.isEmpty()) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata").set(field, changes);
            patch(object, patch);
        }
    }

    private WriteFingerprint applying(ObjectNode desired) {
        var wanted = new KubeObject(desired);
        return cached(desired).isPresent()
                ? WriteFingerprint.apply(wanted, fieldManager)
                : WriteFingerprint.create(wanted);
    }

    private KubeObject write(String verb, WriteFingerprint attempt, Supplier<KubeObject> request) {
        shared.guard.check(attempt, this::report);
        return send(verb, () -> {
            KubeObject reply = request.get();
            shared.guard.record(attempt, reply);
            return reply;
        });
    }

    /** When admission blocks a status, only an Event can tell the object's user. */
    private KubeObject writeStatus(Resource object, JsonNode status, Supplier<KubeObject> request) {
        try {
            return write("Wrote the status of", WriteFingerprint.status(object, status), request);
        } catch (ApiException e) {
            if (e.isAdmissionDenial() || e.isWebhookFailure()) {
                shared.events.recurringWarning(
                        object,
                        "StatusUpdateFailed",
                        "jolm cannot update the status: " + e.getMessage()
                                + "; exempt the status from that webhook or policy");
            }
            throw e;
        }
    }

    /** The caches drop other clients' managed fields, so the object is read from the API server. */
    private ContestedObject report(
            WriteFingerprint attempt, ObjectWriteHistory.Repetition repetition, String lastVersion) {
        Optional<Resource> live = readLive(attempt.object()).map(Resource.class::cast);
        ContestedObject contested = ContestedObject.of(attempt, repetition, lastVersion, live, fieldManager);
        LOG.warn("{}", contested.message());
        shared.events.warning(live.orElse(attempt.object()), ContestedObject.EVENT_REASON, contested.message());
        return contested;
    }

    private KubeObject send(String verb, Supplier<KubeObject> request) {
        long sentAtNanos = System.nanoTime();
        KubeObject reply = request.get();
        LOG.debug("{} {}", verb, reply.describe());
        shared.caches.recordWrite(reply, sentAtNanos);
        return reply;
    }

    private ApiType type(Resource object) {
        return shared.caches
                .apis()
                .find(object.gvk())
                .orElseThrow(
                        () -> new InputException(object.describe() + ": the cluster does not serve " + object.gvk()));
    }
}
