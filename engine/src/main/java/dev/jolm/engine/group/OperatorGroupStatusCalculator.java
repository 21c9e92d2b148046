package dev.jolm.engine.group;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.OperatorGroupConditionReason;
import dev.jolm.api.v0.OperatorGroupConditionType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Computes an OperatorGroup's status. */
public final class OperatorGroupStatusCalculator {

    private static final int GROUPS_SHOWN = 10;

    private OperatorGroupStatusCalculator() {}

    /**
     * While the spec is invalid or the ServiceAccount is missing, the target namespaces are left unchanged, so that a
     * mistake does not affect running operators.
     *
     * @param siblings all OperatorGroups in the namespace
     * @param account the ServiceAccount in the spec, if it exists
     */
    public static OperatorGroup.Status of(
            OperatorGroup group,
            List<OperatorGroup> siblings,
            Optional<? extends Resource> account,
            Supplier<? extends List<? extends Resource>> namespaces,
            Instant now) {
        OperatorGroup.Status last = group.status();
        List<Condition> conditions = new ArrayList<>();
        TargetNamespaceCalculator.invalidSpecCondition(group).ifPresent(conditions::add);
        if (account.isEmpty() && !group.spec().serviceAccountName().isEmpty()) {
            conditions.add(accountMissing(group));
        }
        List<String> targets =
                conditions.isEmpty() ? TargetNamespaceCalculator.of(group, namespaces) : last.namespaces();
        if (Condition.find(conditions, OperatorGroupConditionType.InvalidTargets)
                .isEmpty()) {
            TargetNamespaceCalculator.malformedNameWarning(group).ifPresent(conditions::add);
        }
        if (siblings.size() > 1) {
            conditions.add(Condition.of(
                    OperatorGroupConditionType.MultipleOperatorGroup,
                    true,
                    OperatorGroupConditionReason.MultipleOperatorGroupsFound,
                    tooMany(siblings)));
        }
        ObjectReference reference = account.map(ObjectReference::to).orElse(null);
        List<Condition> stamped = Condition.stamp(conditions, last.conditions(), now);
        if (!last.lastUpdated().isEmpty()
                && sameNames(targets, last.namespaces())
                && uid(reference).equals(uid(last.serviceAccountRef()))) {
            return new OperatorGroup.Status(last.namespaces(), last.serviceAccountRef(), stamped, last.lastUpdated());
        }
        return new OperatorGroup.Status(targets, reference, stamped, KubeTimeFormat.format(now));
    }

    /** False if the status is known to be stale. Does not check whether a selector's matches are up to date. */
    static boolean reflectsSpec(OperatorGroup group) {
        OperatorGroup.Status status = group.status();
        return !status.lastUpdated().isEmpty()
                && isServiceAccountSynced(group)
                && (TargetNamespaceCalculator.bySelector(group)
                        ? !group.isGlobal()
                        : sameNames(TargetNamespaceCalculator.of(group, List::of), status.namespaces()));
    }

    /** Whether the spec and the status refer to the same ServiceAccount, or both to none. */
    static boolean isServiceAccountSynced(OperatorGroup group) {
        ObjectReference account = group.status().serviceAccountRef();
        return group.spec().serviceAccountName().equals(account == null ? "" : account.name());
    }

    static String tooMany(List<OperatorGroup> groups) {
        return "more than one operator group(s) are managing this namespace count=" + groups.size()
                + ": delete all but one of "
                + UntrustedTextFormatter.list(
                        groups.stream().map(Resource::name).sorted().toList(), GROUPS_SHOWN);
    }

    private static Condition accountMissing(OperatorGroup group) {
        var account = new ObjectKey(group.namespace(), group.spec().serviceAccountName());
        return Condition.of(
                OperatorGroupConditionType.OperatorGroupServiceAccount,
                true,
                OperatorGroupConditionReason.ServiceAccountNotFound,
                "ServiceAccount " + account + " does not exist; create it, or change spec.serviceAccountName of "
                        + group.describe());
    }

    private static boolean sameNames(List<String> one, List<String> other) {
        return Set.copyOf(one).equals(Set.copyOf(other));
    }

    private static String uid(@Nullable ObjectReference reference) {
        return reference == null ? "" : reference.uid();
    }
}
