package dev.jolm.engine.group;

import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.OperatorGroup;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The OperatorGroup checks that depend only on the CSV's namespace, which is all except those for provided APIs. */
public final class OperatorGroupMembershipChecks {
    private static final int TARGETS_SHOWN = 5;

    private OperatorGroupMembershipChecks() {}

    /** Checks a CSV against all OperatorGroups in its namespace. */
    public static OperatorGroupMembership of(ClusterServiceVersion csv, List<OperatorGroup> groups) {
        OperatorGroupLookupResult choice = OperatorGroupLookupResult.of(csv.namespace(), groups);
        return choice instanceof OperatorGroupLookupResult.Unusable unusable && !keepsTargets(csv, groups)
                ? withoutUsableGroup(csv, groups, unusable)
                : byInstallModes(csv, groups.get(0));
    }

    /**
     * An invalid edit leaves the previous target namespaces in effect, so a running operator can still be reconciled.
     */
    private static boolean keepsTargets(ClusterServiceVersion csv, List<OperatorGroup> groups) {
        return groups.size() == 1
                && csv.hasBeen(CsvPhase.Succeeded)
                && TargetNamespaceCalculator.invalidSpecCondition(groups.get(0)).isPresent()
                && !groups.get(0).status().namespaces().isEmpty()
                && OperatorGroupStatusCalculator.isServiceAccountSynced(groups.get(0));
    }

    private static OperatorGroupMembership withoutUsableGroup(
            ClusterServiceVersion csv, List<OperatorGroup> groups, OperatorGroupLookupResult.Unusable unusable) {
        if (!OperatorGroupFailureReason.includes(unusable.reason())) {
            return new OperatorGroupMembership.Waiting(unusable.reason(), unusable.message());
        }
        OperatorGroupFailureReason reason = OperatorGroupFailureReason.valueOf(unusable.reason());
        if (reason != OperatorGroupFailureReason.NoTargetNamespaces) {
            return new OperatorGroupMembership.Rejected(reason, unusable.message(), false, Map.of());
        }
        // Pods cannot be configured to watch no namespaces, so those that watch all namespaces must be stopped.
        boolean watchesEverything =
                csv.annotation(Labels.TARGET_NAMESPACES).filter(String::isEmpty).isPresent();
        return new OperatorGroupMembership.Rejected(
                reason, unusable.message(), watchesEverything, OperatorGroupMembership.annotations(groups.get(0)));
    }

    private static OperatorGroupMembership byInstallModes(ClusterServiceVersion csv, OperatorGroup group) {
        Map<String, String> annotations = OperatorGroupMembership.annotations(group);
        Set<String> seen = new HashSet<>();
        for (InstallMode.Support mode : csv.spec().installModes()) {
            if (!seen.add(mode.type())) {
                return new OperatorGroupMembership.Rejected(
                        OperatorGroupFailureReason.InvalidInstallModes,
                        "spec.installModes lists " + mode.type() + " more than once; keep one entry for each type",
                        false,
                        annotations);
            }
        }
        Set<InstallMode> supported = InstallMode.supported(csv.spec().installModes());
        Set<InstallMode> lacking =
                InstallMode.needed(csv.namespace(), group.status().namespaces());
        lacking.removeAll(supported);
        return lacking.isEmpty()
                ? new OperatorGroupMembership.Member(group, annotations)
                : new OperatorGroupMembership.Rejected(
                        OperatorGroupFailureReason.UnsupportedOperatorGroup,
                        unsupportedModeMessage(group, lacking, supported),
                        false,
                        annotations);
    }

    private static String unsupportedModeMessage(
            OperatorGroup group, Set<InstallMode> lacking, Set<InstallMode> supported) {
        String targets = group.isGlobal()
                ? "all namespaces"
                : UntrustedTextFormatter.list(new TreeSet<>(group.status().namespaces()), TARGETS_SHOWN);
        String remedy = supported.isEmpty()
                ? "the operator supports no install mode; its author must set spec.installModes. To assume OwnNamespace, "
                        + RemovedApi.HOW_TO_CONVERT
                : "the operator supports " + UntrustedTextFormatter.list(supported, supported.size())
                        + "; change the OperatorGroup's target namespaces, or install the operator in a namespace with a compatible OperatorGroup";
        return UntrustedTextFormatter.list(lacking, lacking.size()) + " InstallModeType not supported: "
                + group.describe() + " targets " + targets + ", but " + remedy;
    }
}
