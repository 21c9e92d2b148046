package dev.jolm.catalog;

import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.InstallMode;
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
}
