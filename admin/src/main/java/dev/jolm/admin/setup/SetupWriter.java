package dev.jolm.admin.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes a setup's or teardown's writes, or only tries them, and reports each. */
final class SetupWriter {
    private final Kube kube;
    private final Report report;
    private final boolean dryRun;

    /** In kubectl's words. */
    private enum Outcome {
        created,
        configured,
        unchanged
    }

    SetupWriter(Kube kube, Report report, boolean dryRun) {
        this.kube = dryRun ? kube.dryRun() : kube;
        this.report = report;
        this.dryRun = dryRun;
    }

    void apply(ObjectNode desired) {
        var object = new KubeObject(desired);
        Optional<KubeObject> before = live(object);
        write(object, () -> {
            KubeObject after = kube.apply(Manifests.type(object), desired);
            return before.map(old -> content(old).equals(content(after)) ? Outcome.unchanged : Outcome.configured)
                    .orElse(Outcome.created);
        });
    }

    void createIfAbsent(ObjectNode desired) {
        var object = new KubeObject(desired);
        if (live(object).isPresent()) {
            tell(object, Outcome.unchanged);
            return;
        }
        write(object, () -> {
            kube.create(Manifests.type(object), desired);
            return Outcome.created;
        });
    }

    void delete(ApiType type, Resource object) {
        kube.delete(type, object);
        tell(object, "deleted");
    }

    void deleteIfOwn(ObjectNode manifest) {
        var object = new KubeObject(manifest);
        live(object).filter(Manifests::isOwn).ifPresent(found -> delete(Manifests.type(object), found));
    }

    /** Replaces a list of the metadata; a conflict if the object has changed since it was read. */
    void replaceMetadataList(ApiType type, Resource object, String field, List<?> items) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", object.resourceVersion())
                .set(field, Json.tree(items));
        kube.patch(type, object.key(), patch);
    }

    void tell(Resource object, Object outcome) {
        report.result(object, outcome + (dryRun ? " (dry run)" : ""));
    }

    Optional<KubeObject> live(Resource object) {
        return kube.get(Manifests.type(object), object.key());
    }

    private void write(Resource object, Supplier<Outcome> request) {
        try {
            tell(object, request.get());
        } catch (ApiException e) {
            // A dry run has not made the object's namespace or CRD.
            if (!dryRun || !e.isNotFound()) {
                throw e;
            }
            tell(object, Outcome.created);
        }
    }

    private static List<Object> content(Resource object) {
        Map<String, String> annotations = new HashMap<>(object.annotations());
        annotations.remove("deployment.kubernetes.io/revision");
        return List.of(object.labels(), annotations, object.json().deepCopy().remove(List.of("metadata", "status")));
    }
}
