package dev.jolm.engine.subscription;

import dev.jolm.api.Labels;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvStateMachine;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The inputs to a namespace's resolution that come from its OperatorGroup and the rest of the cluster.
 *
 * @param kubeVersion null to ignore {@code minKubeVersion}
 * @param installModes the modes that a release must support; empty to accept any release
 * @param failForward whether a failed CSV may be replaced
 * @param serving the CSVs in other namespaces that target this one
 * @param served the CSVs in the other namespaces that this one targets
 * @param stuckBefore a CSV whose requirements have been unmet since before this time counts as failed
 */
public record NamespaceResolutionScope(
        String namespace,
        List<VisibleCatalog> catalogs,
        @Nullable Version kubeVersion,
        Set<InstallMode> installModes,
        boolean failForward,
        List<ClusterServiceVersion> serving,
        List<ClusterServiceVersion> served,
        Instant stuckBefore) {
    /** The entry in a CSV's target namespaces that means all namespaces. */
    public static final String EVERY_NAMESPACE = "";

    private static final String EXCLUDE_GLOBAL = "olm.operatorframework.io/exclude-global-namespace-resolution";

    /** Finds a cluster's CSVs. Both methods may return more than was asked for. */
    public interface CsvIndex {
        /** The CSVs in a namespace, or in {@link #EVERY_NAMESPACE}. */
        List<ClusterServiceVersion> in(String namespace);

        /** The CSVs that have this namespace among their {@link #targets}. */
        default List<ClusterServiceVersion> targeting(String namespace) {
            return in(EVERY_NAMESPACE);
        }
    }

    /** @param group an OperatorGroup whose status lists its target namespaces */
    public static NamespaceResolutionScope of(
            OperatorGroup group, List<VisibleCatalog> catalogs, CsvIndex csvs, Version kubeVersion, Instant now) {
        String namespace = group.namespace();
        List<ClusterServiceVersion> serving = Stream.of(namespace, EVERY_NAMESPACE)
                .flatMap(target -> csvs.targeting(target).stream()
                        .filter(csv -> targets(csv).contains(target)))
                .filter(csv -> !csv.namespace().equals(namespace))
                .toList();
        List<ClusterServiceVersion> served = (group.isGlobal()
                        ? List.of(EVERY_NAMESPACE)
                        : group.status().namespaces())
                .stream()
                        .flatMap(target -> csvs.in(target).stream()
                                .filter(csv ->
                                        group.isGlobal() || csv.namespace().equals(target)))
                        .filter(csv -> !csv.namespace().equals(namespace) && !csv.isDeleting() && !csv.isCopy())
                        .toList();
        return new NamespaceResolutionScope(
                namespace,
                catalogs,
                kubeVersion,
                InstallMode.needed(namespace, group.status().namespaces()),
                group.failsForward(),
                serving,
                served,
                now.minus(CsvStateMachine.INSTALL_TIMEOUT));
    }

    /** For offline resolution: a namespace with one catalog and no cluster. */
    public static NamespaceResolutionScope standalone(
            String namespace, VisibleCatalog catalog, @Nullable Version kubeVersion, Set<InstallMode> installModes) {
        return new NamespaceResolutionScope(
                namespace, List.of(catalog), kubeVersion, installModes, false, List.of(), List.of(), Instant.MIN);
    }

    /** The namespaces whose CatalogSources are visible from a namespace with these OperatorGroups, sorted. */
    public static List<String> catalogNamespaces(String namespace, List<OperatorGroup> groups, String globalNamespace) {
        boolean excluded = groups.stream()
                .anyMatch(group -> group.annotation(EXCLUDE_GLOBAL).orElse("").equals("true"));
        return Stream.of(namespace, excluded ? namespace : globalNamespace)
                .distinct()
                .sorted()
                .toList();
    }

    /** A CSV's target namespaces; empty if its OperatorGroup rejects it. */
    public static List<String> targets(ClusterServiceVersion csv) {
        if (csv.isCopy()
                || csv.isDeleting()
                || OperatorGroupFailureReason.includes(csv.status().reason())) {
            return List.of();
        }
        return csv.annotation(Labels.TARGET_NAMESPACES)
                .map(names -> List.of(names.split(",", -1)))
                .orElse(List.of());
    }
}
