package dev.jolm.manager.v0.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Keeps a CSV's finalizer and annotations up to date. */
final class CsvObjectMetaUpdater {
    private CsvObjectMetaUpdater() {}

    /** Updates the finalizer and annotations in one patch, if any of them differs. */
    static ClusterServiceVersion update(
            OlmCaches olm, ObjectWriter writer, ClusterServiceVersion csv, OperatorGroupMembership membership) {
        ObjectNode annotations = annotationChanges(olm, csv, membership);
        ObjectNode metadata = Json.object();
        if (!csv.finalizers().contains(Labels.CSV_FINALIZER)) {
            csv.finalizers().forEach(metadata.withArrayProperty("finalizers")::add);
            metadata.put("resourceVersion", csv.resourceVersion())
                    .withArrayProperty("finalizers")
                    .add(Labels.CSV_FINALIZER);
        }
        if (annotations.isEmpty() && metadata.isEmpty()) {
            return csv;
        }
        return ClusterServiceVersion.of(writer.patch(
                        csv, Json.object().set("metadata", metadata.set("annotations", annotations)))
                .json());
    }

    /** The CSV with the annotations that {@link #update} would write. */
    static ClusterServiceVersion withAnnotations(
            OlmCaches olm, ClusterServiceVersion csv, OperatorGroupMembership membership) {
        ObjectNode metadata = csv.metadata().deepCopy();
        metadata.withObjectProperty("annotations")
                .<ObjectNode>setAll(annotationChanges(olm, csv, membership))
                .removeNulls();
        return ClusterServiceVersion.of(Json.shallowCopy(csv.json()).set("metadata", metadata));
    }

    private static ObjectNode annotationChanges(
            OlmCaches olm, ClusterServiceVersion csv, OperatorGroupMembership membership) {
        Map<String, String> wanted = new TreeMap<>(groupAnnotations(membership));
        Optional<Boolean> migrates = migrates(olm, csv);
        if (migrates.equals(Optional.of(false))) {
            wanted.put(UpgradeAnnotations.MIGRATE_STORAGE, "false");
        }
        wanted.entrySet().removeAll(csv.annotations().entrySet());

        ObjectNode annotations = Json.object();
        wanted.forEach(annotations::put);
        if (migrates.orElse(false)
                && csv.annotation(UpgradeAnnotations.MIGRATE_STORAGE).isPresent()) {
            annotations.putNull(UpgradeAnnotations.MIGRATE_STORAGE);
        }
        return annotations;
    }

    /**
     * Whether storage migration is enabled. Empty if the CSV has no Subscription, so that the last setting still
     * applies during uninstall.
     */
    private static Optional<Boolean> migrates(OlmCaches olm, ClusterServiceVersion csv) {
        return olm.subscriptions.in(csv.namespace()).stream()
                .filter(subscription ->
                        DeploymentSettings.configuredBy(subscription).contains(csv.key()))
                .map(subscription -> !StorageMigrationProgress.isDisabledBy(subscription))
                .reduce(Boolean::logicalAnd);
    }

    private static Map<String, String> groupAnnotations(OperatorGroupMembership membership) {
        if (membership instanceof OperatorGroupMembership.Member member) {
            return member.annotations();
        }
        return membership instanceof OperatorGroupMembership.Rejected rejected ? rejected.annotations() : Map.of();
    }
}
