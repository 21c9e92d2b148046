package dev.jolm.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.model.Json;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.InstallMode;
import java.util.List;
import java.util.Set;

/**
 * What a release asks of the place where it is installed.
 *
 * @param minKubeVersion as its author wrote it; empty if any will do
 * @param installModes the supported ones
 */
public record ClusterNeeds(String minKubeVersion, Set<InstallMode> installModes) {
    public static ClusterNeeds of(CsvSpec csv) {
        return new ClusterNeeds(csv.minKubeVersion(), InstallMode.supported(csv.installModes()));
    }

    /** What the release asks once it has been converted. */
    public ClusterNeeds converted() {
        return installModes.isEmpty() ? new ClusterNeeds(minKubeVersion, Set.of(InstallMode.OwnNamespace)) : this;
    }

    /** From a CSV's {@code spec} or {@code olm.csv.metadata}, whatever shape the rest of it has. */
    public static ClusterNeeds read(JsonNode spec) {
        List<InstallMode.Support> modes = Json.items(spec.path("installModes"))
                .map(mode -> new InstallMode.Support(
                        mode.path("type").asText(), mode.path("supported").asBoolean()))
                .toList();
        return new ClusterNeeds(Json.text(spec.path("minKubeVersion")), InstallMode.supported(modes));
    }
}
