package dev.jolm.manager.v0.copy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.engine.group.CopiedCsvPlacementPolicy;
import dev.jolm.engine.group.CopiedCsvTemplate;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.KeyedLocks;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.Optional;

/** Creates, restores and deletes copied CSVs. */
final class CopiedCsvWriter {

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final CopiedCsvIndex csvIndex;
    private final CopiedCsvPropagationReconciler templates;
    private final CopiedCsvHashCache contents;
    private final KeyedLocks<ObjectKey> locks = new KeyedLocks<>();

    CopiedCsvWriter(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            CopiedCsvIndex csvIndex,
            CopiedCsvPropagationReconciler templates) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.csvIndex = csvIndex;
        this.templates = templates;
        this.contents = new CopiedCsvHashCache(kube, olm.copies);
    }

    void sync(ObjectKey key) {
        locks.run(key, () -> update(key));
    }

    private void update(ObjectKey key) {
        Optional<ClusterServiceVersion> unlabelled = olm.csvs.get(key);
        // Without the label, only the status shows that a CSV is a copy and was not created by a user.
        if (unlabelled.filter(csv -> !csv.hasReason(CsvReason.Copied)).isPresent()) {
            return;
        }
        Optional<Resource> copy = olm.copies.get(key).map(Resource.class::cast).or(() -> unlabelled);
        if (copy.isPresent()) {
            syncOrDelete(copy.get());
        } else {
            contents.forget(key);
            create(key);
        }
    }

    private void create(ObjectKey key) {
        CopiedCsvPlacementPolicy rules = csvIndex.rules();
        csvIndex.serving(key.namespace())
                .filter(csv -> csv.name().equals(key.name())
                        && CopiedCsvPlacementPolicy.shouldCreateCopies(csv)
                        && rules.belongsIn(key.namespace(), csv)
                        && builtIn.isActive(key.namespace()))
                .flatMap(csv -> templates.of(csv.key()).stream())
                .findFirst()
                .ifPresent(template -> {
                    KubeObject made = writer.createWithStatus(template.in(key.namespace()), template.status());
                    contents.matches(key, made.resourceVersion(), template);
                });
    }

    private void syncOrDelete(Resource copy) {
        Optional<ClusterServiceVersion> original = olm.csvs
                .get(CopiedCsvIndex.originalOf(copy))
                .filter(csv -> csvIndex.rules().belongsIn(copy.namespace(), csv) || isBeingAnnotated(csv));
        if (original.isEmpty()) {
            writer.delete(copy);
        } else if (!copy.isDeleting()) {
            templates
                    .of(original.get().key())
                    .ifPresent(template -> contents.of(copy).ifPresent(content -> restore(copy, content, template)));
        }
    }

    /** An original CSV that was replaced manually gets its target annotation back shortly. */
    private static boolean isBeingAnnotated(ClusterServiceVersion csv) {
        return !csv.isCopy()
                && csv.annotation(Labels.TARGET_NAMESPACES).isEmpty()
                && !OperatorGroupFailureReason.includes(csv.status().reason());
    }

    private void restore(Resource copy, CopiedCsvHashCache.Content content, CopiedCsvTemplate template) {
        String version = content.resourceVersion();
        ObjectNode patch = template.metadataPatch(copy);
        if (!content.specHash().equals(template.specHash())) {
            contents.read(copy.key()).ifPresent(whole -> patch.set("spec", template.specPatch(whole)));
        }
        if (!patch.isEmpty()) {
            patch.withObject("/metadata").put("resourceVersion", version);
            version = writer.patch(copy, patch).resourceVersion();
        }
        if (!content.statusHash().equals(template.statusHash())) {
            Resource written = writer.status(copy, template.status());
            if (written.generation() != copy.generation()) {
                // The spec may have been edited concurrently, so the next reconcile reads the copy.
                return;
            }
            version = written.resourceVersion();
        }
        contents.matches(copy.key(), version, template);
    }
}
