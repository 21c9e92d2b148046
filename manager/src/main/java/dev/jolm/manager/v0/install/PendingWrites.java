package dev.jolm.manager.v0.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.ComponentHealth;
import dev.jolm.engine.csv.ComponentHealth.Finding;
import dev.jolm.engine.csv.CsvLineage;
import dev.jolm.engine.group.ComponentLabel;
import dev.jolm.engine.upstream.AdoptedDeployment;
import dev.jolm.kube.write.ObjectWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Collects the writes that are due, in the order in which to make them, by comparing desired objects with the caches. */
public final class PendingWrites {
    /** Upstream applies Services under this name, so that its ports and owner references are replaced and do not linger. */
    private static final String SERVICE_MANAGER = "olm.install";

    /**
     * A write that is due.
     *
     * @param id the same each time that it is found
     * @param health what its being due says of the CSV
     */
    public record Write(String id, ComponentHealth health, Runnable action) {}

    private final CsvContext context;
    private final Set<String> made;
    private final Map<String, Write> due = new LinkedHashMap<>();
    private final Set<String> wanted = new HashSet<>();

    /** @param made the ids of writes that were just made, which the caches may not show yet */
    public PendingWrites(CsvContext context, Set<String> made) {
        this.context = context;
        this.made = made;
    }

    /**
     * Asks for an object. One that a later release has taken over is left to it.
     *
     * @return whether it needs no write
     */
    public boolean put(ObjectNode desired, Finding ifMissing, Finding ifChanged) {
        var object = new KubeObject(desired);
        keep(desired);
        Optional<Resource> live = context.cacheRegistry().find(object.gvk(), object.key());
        if (writerFor(context, object).isCurrent(desired)
                || live.filter(this::isLeftAlone).isPresent()) {
            return true;
        }
        ComponentHealth health = live.map(found -> new ComponentHealth(
                        isOnlyUnadopted(found) ? Finding.UNADOPTED : ifChanged,
                        object.describe() + " differs from what the CSV asks for"))
                .orElseGet(() -> new ComponentHealth(ifMissing, object.describe() + " is missing"));
        add("write " + object.describe(), health, () -> apply(context, desired));
        return made.contains("write " + object.describe());
    }

    /** Says that an object is wanted, though it is not yet time to write it. */
    public void keep(ObjectNode desired) {
        wanted.add(new KubeObject(desired).describe());
    }

    /** Asks for the removal of an object, unless it was put or kept. */
    public void removeIfUnwanted(Resource live) {
        if (!wanted.contains(live.describe()) && !live.isDeleting()) {
            add(
                    "delete " + live.describe(),
                    new ComponentHealth(Finding.OUTDATED, live.describe() + " is no longer part of the CSV"),
                    () -> context.writer().delete(live));
        }
    }

    /**
     * Asks for a write that is no apply.
     *
     * @param id what the write does, for messages: {@code write Service a/b}
     */
    public void add(String id, ComponentHealth health, Runnable write) {
        if (!made.contains(id)) {
            due.putIfAbsent(id, new Write(id, health, write));
        }
    }

    public List<Write> due() {
        return List.copyOf(due.values());
    }

    /** Writes one of the CSV's objects now. */
    public static void apply(CsvContext context, ObjectNode desired) {
        var object = new KubeObject(desired);
        ObjectWriter writer = writerFor(context, object);
        UpstreamAdoption.takeCsvFields(context.cacheRegistry(), context.kube(), writer, object);
        Resource written = new ObjectApplier(writer).apply(desired, applied -> {
            // Saves the write that would add the label a moment later. Webhook configurations are no components.
            if (!object.gvk()
                    .group()
                    .equals(BuiltInTypes.VALIDATING_WEBHOOKS.gvk().group())) {
                ComponentLabel.inherit(context.csv(), applied);
            }
        });
        writer.annotate(written, Map.of(), List.of(AdoptedDeployment.ANNOTATION));
    }

    private static ObjectWriter writerFor(CsvContext context, Resource object) {
        return BuiltInTypes.SERVICE.matches(object.gvk())
                ? context.writer().fieldManager(SERVICE_MANAGER)
                : context.writer();
    }

    /** A Deployment of upstream's is written only when its pods have to change. */
    private static boolean isOnlyUnadopted(Resource live) {
        return UpstreamAdoption.wasNeverApplied(live) && !BuiltInTypes.DEPLOYMENT.matches(live.gvk());
    }

    private boolean isLeftAlone(Resource live) {
        return live.isDeleting() || context.lineage().later().stream().anyMatch(next -> CsvLineage.owns(next, live));
    }
}
