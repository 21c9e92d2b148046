package dev.jolm.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import java.util.List;
import java.util.Set;

/**
 * What a bundle requires of the cluster and the OperatorGroup it is installed in.
 *
 * @param minKubeVersion as written in the CSV; empty if there is no minimum
 * @param installModes the supported install modes
 */
public record BundleClusterRequirements(String minKubeVersion, Set<InstallMode> installModes) {
    public static BundleClusterRequirements of(CsvSpec csv) {
        return new BundleClusterRequirements(csv.minKubeVersion(), InstallMode.supported(csv.installModes()));
    }

    /** The requirements after bundle conversion. */
    public BundleClusterRequirements converted() {
        return installModes.isEmpty()
                ? new BundleClusterRequirements(minKubeVersion, Set.of(InstallMode.OwnNamespace))
                : this;
    }

    /** Reads a CSV's {@code spec} or {@code olm.csv.metadata}, even if its other fields are malformed. */
    public static BundleClusterRequirements read(JsonNode spec) {
        List<InstallMode.Support> modes = Json.items(spec.path("installModes"))
                .map(mode -> new InstallMode.Support(
                        mode.path("type").asText(), mode.path("supported").asBoolean()))
                .toList();
        return new BundleClusterRequirements(Json.text(spec.path("minKubeVersion")), InstallMode.supported(modes));
    }
}
