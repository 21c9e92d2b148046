package dev.jolm.manager.v0.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.SharedField;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.upstream.DeploymentAdoptionPolicy;
import dev.jolm.kube.write.ObjectWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares a CSV's desired objects with the caches, and collects the necessary writes in order. */
public final class CsvObjectWriteCollector {
    /**
     * The field manager that upstream OLM applies Services with. Reusing it replaces upstream's ports and owner
     * references.
     */
    private static final String SERVICE_MANAGER = "olm.install";

    /**
     * A pending write.
     *
     * @param id identifies the write across comparisons
     * @param health the CSV's health while the write is pending
     * @param creates whether the operator lacks something until it is done, rather than having a changed version
     */
    public record Write(String id, CsvComponentHealth health, boolean creates, Runnable action) {}

    private final CsvReconcileContext context;
    private final Set<String> completed;
    private final Map<String, Write> due = new LinkedHashMap<>();
    private final Set<String> wanted = new HashSet<>();

    /** @param completed the IDs of completed writes, which the caches may not show yet */
    public CsvObjectWriteCollector(CsvReconcileContext context, Set<String> completed) {
        this.context = context;
        this.completed = completed;
    }

    /**
     * Adds a write if the live object differs, unless a later release has taken the object over.
     *
     * @return whether no write is needed
     */
    public boolean put(ObjectNode desired, Finding ifMissing, Finding ifChanged) {
        var object = new KubeObject(desired);
        keep(desired);
        Optional<Resource> live = context.cacheRegistry().find(object.gvk(), object.key());
        List<String> accepted =
                SharedField.of(desired, live).filter(SharedField::isAccepted).map(SharedField::path).stream()
                        .toList();
        if (writerFor(context, object).isCurrent(desired, accepted)
                || live.filter(this::isLeftAlone).isPresent()) {
            return true;
        }
        CsvComponentHealth health = live.map(found -> new CsvComponentHealth(
                        isOnlyUnadopted(found) ? Finding.UNADOPTED : ifChanged,
                        object.describe() + " differs from what the CSV specifies"))
                .orElseGet(() -> new CsvComponentHealth(ifMissing, object.describe() + " is missing"));
        add(new Write(idOf(object), health, live.isEmpty(), () -> apply(context, desired)));
        return completed.contains(idOf(object));
    }

    /** The ID of the write that {@link #put} adds for an object. */
    public static String idOf(Resource object) {
        return "write " + object.describe();
    }

    /** Protects an object from deletion without writing it yet. */
    public void keep(ObjectNode desired) {
        wanted.add(new KubeObject(desired).describe());
    }

    /** Adds the deletion of an object, unless it was passed to {@link #put} or {@link #keep}. */
    public void removeIfUnwanted(Resource live) {
        if (!wanted.contains(live.describe()) && !live.isDeleting()) {
            add(
                    "delete " + live.describe(),
                    new CsvComponentHealth(Finding.OUTDATED, live.describe() + " is no longer part of the CSV"),
                    () -> context.writer().delete(live));
        }
    }

    /**
     * Adds a write other than an apply.
     *
     * @param id describes the write in messages, such as {@code write Service a/b}
     */
    public void add(String id, CsvComponentHealth health, Runnable write) {
        add(new Write(id, health, false, write));
    }

    public void add(Write write) {
        if (!completed.contains(write.id)) {
            due.putIfAbsent(write.id, write);
        }
    }

    public List<Write> due() {
        return List.copyOf(due.values());
    }

    /** Applies one of the CSV's objects immediately. */
    public static void apply(CsvReconcileContext context, ObjectNode desired) {
        var object = new KubeObject(desired);
        ObjectWriter writer = writerFor(context, object);
        UpstreamObjectAdopter.takeCsvFields(context.cacheRegistry(), context.kube(), writer, object);
        Optional<SharedField> shared =
                SharedField.of(desired, context.cacheRegistry().find(object.gvk(), object.key()));
        Resource written = new ObjectApplier(writer).apply(desired, applied -> {
            shared.ifPresent(field -> field.mergeInto(applied));
            // Adding the component label now saves a second write. Webhook configurations are not components.
            if (!object.gvk()
                    .group()
                    .equals(BuiltInTypes.VALIDATING_WEBHOOKS.gvk().group())) {
                OperatorComponentLabel.inherit(context.csv(), applied);
            }
        });
        writer.annotate(written, Map.of(), List.of(DeploymentAdoptionPolicy.ANNOTATION));
    }

    private static ObjectWriter writerFor(CsvReconcileContext context, Resource object) {
        return BuiltInTypes.SERVICE.matches(object.gvk())
                ? context.writer().fieldManager(SERVICE_MANAGER)
                : context.writer();
    }

    /** Deployments are excluded, because one that upstream OLM created is written only when its pods must change. */
    private static boolean isOnlyUnadopted(Resource live) {
        return UpstreamObjectAdopter.wasNeverApplied(live) && !BuiltInTypes.DEPLOYMENT.matches(live.gvk());
    }

    private boolean isLeftAlone(Resource live) {
        return live.isDeleting()
                || context.lineage().later().stream().anyMatch(next -> CsvReplacementRelations.owns(next, live));
    }
}
