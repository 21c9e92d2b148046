package dev.jolm.client.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Performs or dry-runs the writes of a setup or teardown, and reports each one. */
final class SetupObjectWriter {
    private final KubeClient kube;
    private final SetupProgressListener setupListener;
    private final boolean dryRun;

    /** Named as in kubectl's output. */
    private enum Outcome {
        created,
        configured,
        unchanged
    }

    SetupObjectWriter(KubeClient kube, SetupProgressListener setupListener, boolean dryRun) {
        this.kube = dryRun ? kube.dryRun() : kube;
        this.setupListener = setupListener;
        this.dryRun = dryRun;
    }

    void apply(ObjectNode desired) {
        var object = new KubeObject(desired);
        Optional<KubeObject> before = live(object);
        write(object, () -> {
            KubeObject after = kube.apply(SetupManifests.type(object), desired);
            return before.map(old -> content(old).equals(content(after)) ? Outcome.unchanged : Outcome.configured)
                    .orElse(Outcome.created);
        });
    }

    void createIfAbsent(ObjectNode desired) {
        var object = new KubeObject(desired);
        if (live(object).isPresent()) {
            report(object, Outcome.unchanged);
            return;
        }
        write(object, () -> {
            kube.create(SetupManifests.type(object), desired);
            return Outcome.created;
        });
    }

    void delete(ApiType type, Resource object) {
        kube.delete(type, object);
        report(object, "deleted");
    }

    void deleteIfOwn(ObjectNode manifest) {
        var object = new KubeObject(manifest);
        live(object).filter(SetupManifests::isOwn).ifPresent(found -> delete(SetupManifests.type(object), found));
    }

    /** Replaces a list field in the metadata. Fails with a conflict if the object has changed since it was read. */
    void replaceMetadataList(ApiType type, Resource object, String field, List<?> items) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", object.resourceVersion())
                .set(field, Json.tree(items));
        kube.patch(type, object.key(), patch);
    }

    void report(Resource object, Object outcome) {
        setupListener.result(object, outcome + (dryRun ? " (dry run)" : ""));
    }

    Optional<KubeObject> live(Resource object) {
        return kube.get(SetupManifests.type(object), object.key());
    }

    private void write(Resource object, Supplier<Outcome> request) {
        try {
            report(object, request.get());
        } catch (ApiException e) {
            // A dry run has not created the object's namespace or CRD.
            if (!dryRun || !e.isNotFound()) {
                throw e;
            }
            report(object, Outcome.created);
        }
    }

    private static List<Object> content(Resource object) {
        Map<String, String> annotations = new HashMap<>(object.annotations());
        annotations.remove("deployment.kubernetes.io/revision");
        return List.of(object.labels(), annotations, object.json().deepCopy().remove(List.of("metadata", "status")));
    }
}
