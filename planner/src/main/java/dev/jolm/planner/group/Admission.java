package dev.jolm.planner.group;

import dev.jolm.model.Labels;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.Text;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallMode;
import dev.jolm.model.api.OperatorGroup;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The group checks that need nothing from other namespaces: all but those of provided APIs. */
public final class Admission {
    private static final int TARGETS_SHOWN = 5;

    private Admission() {}

    /** Checks a CSV against all the groups in its namespace. */
    public static Membership of(ClusterServiceVersion csv, List<OperatorGroup> groups) {
        GroupChoice choice = GroupChoice.of(csv.namespace(), groups);
        return choice instanceof GroupChoice.Unusable unusable && !keepsTargets(csv, groups)
                ? without(csv, groups, unusable)
                : byInstallModes(csv, groups.get(0));
    }

    /** An invalid edit of the targets leaves them as they were, so a running operator can still be kept in repair. */
    private static boolean keepsTargets(ClusterServiceVersion csv, List<OperatorGroup> groups) {
        return groups.size() == 1
                && csv.hasBeen(CsvPhase.Succeeded)
                && Targets.fault(groups.get(0)).isPresent()
                && !groups.get(0).status().namespaces().isEmpty()
                && GroupStatus.hasItsAccount(groups.get(0));
    }

    private static Membership without(
            ClusterServiceVersion csv, List<OperatorGroup> groups, GroupChoice.Unusable unusable) {
        if (!GroupReason.includes(unusable.reason())) {
            return new Membership.Waiting(unusable.reason(), unusable.message());
        }
        GroupReason reason = GroupReason.valueOf(unusable.reason());
        if (reason != GroupReason.NoTargetNamespaces) {
            return new Membership.Refused(reason, unusable.message(), false, Map.of());
        }
        // Pods cannot be told to watch nothing, so those that watch everything have to stop.
        boolean watchesEverything =
                csv.annotation(Labels.TARGET_NAMESPACES).filter(String::isEmpty).isPresent();
        return new Membership.Refused(
                reason, unusable.message(), watchesEverything, Membership.annotations(groups.get(0)));
    }

    private static Membership byInstallModes(ClusterServiceVersion csv, OperatorGroup group) {
        Map<String, String> annotations = Membership.annotations(group);
        Set<String> seen = new HashSet<>();
        for (InstallMode.Support mode : csv.spec().installModes()) {
            if (!seen.add(mode.type())) {
                return new Membership.Refused(
                        GroupReason.InvalidInstallModes,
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
                ? new Membership.Member(group, annotations)
                : new Membership.Refused(
                        GroupReason.UnsupportedOperatorGroup, misfit(group, lacking, supported), false, annotations);
    }

    private static String misfit(OperatorGroup group, Set<InstallMode> lacking, Set<InstallMode> supported) {
        String targets = group.isGlobal()
                ? "all namespaces"
                : Text.list(new TreeSet<>(group.status().namespaces()), TARGETS_SHOWN);
        String remedy = supported.isEmpty()
                ? "the operator supports no mode at all; its author must fill in spec.installModes. To have OwnNamespace assumed, "
                        + RemovedApi.WAY_OUT
                : "the operator supports " + Text.list(supported, supported.size())
                        + "; change the group's targets, or install the operator in a namespace whose group fits";
        return Text.list(lacking, lacking.size()) + " InstallModeType not supported: " + group.describe() + " targets "
                + targets + ", but " + remedy;
    }
}
