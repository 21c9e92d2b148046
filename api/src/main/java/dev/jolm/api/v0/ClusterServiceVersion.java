package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One release of an operator. */
public record ClusterServiceVersion(ObjectNode json, CsvSpec spec, CsvStatus status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("operators.coreos.com/v1alpha1", "ClusterServiceVersion", "clusterserviceversions");

    public static ClusterServiceVersion of(ObjectNode json) {
        return new ClusterServiceVersion(
                json,
                Json.bind(json.path("spec"), CsvSpec.class, "spec"),
                Json.bind(json.path("status"), CsvStatus.class, "status"));
    }

    /** Whether this is a copied CSV, which shows in a target namespace that an operator runs elsewhere. */
    public boolean isCopy() {
        return label(Labels.COPIED_FROM).isPresent()
                || hasReason(CsvReason.Copied)
                || annotation(Labels.OPERATOR_NAMESPACE)
                        .filter(home -> !home.equals(namespace()))
                        .isPresent();
    }

    public boolean isIn(CsvPhase phase) {
        return status.phase().equals(phase.name());
    }

    public boolean hasReason(CsvReason reason) {
        return status.reason().equals(reason.name());
    }

    /** Whether it is in this phase, or its status records that it has been. */
    public boolean hasBeen(CsvPhase phase) {
        return isIn(phase)
                || status.conditions().stream().anyMatch(entry -> entry.phase().equals(phase.name()));
    }

    public Optional<Version> version() {
        return Version.tolerant(spec.version());
    }

    /** The APIs of its owned CRDs and APIServices. */
    public List<Gvk> providedApis() {
        return Stream.concat(
                        spec.ownedCrds().stream().map(CsvSpec.CrdDescription::gvk),
                        spec.ownedApiServices().stream().map(CsvSpec.ApiServiceDescription::gvk))
                .distinct()
                .toList();
    }

    public List<Gvk> requiredApis() {
        return Stream.concat(
                        spec.requiredCrds().stream().map(CsvSpec.CrdDescription::gvk),
                        spec.requiredApiServices().stream().map(CsvSpec.ApiServiceDescription::gvk))
                .distinct()
                .toList();
    }
}
