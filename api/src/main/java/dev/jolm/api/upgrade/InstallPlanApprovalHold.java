package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallPlan;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Why an InstallPlan waits for approval even if its Subscriptions are Automatic: it adds RBAC permissions or removes
 * user data.
 *
 * @param permissions describes the added permissions, dangerous ones first; empty if they are not a cause
 * @param removedValues describes the fields and objects that lose values; empty if there are none
 */
public record InstallPlanApprovalHold(String permissions, String removedValues) {
    /** The annotation on the InstallPlan. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "new-permissions";

    private static final String NEW_PERMISSIONS = "NewPermissions";
    public static final String FIELDS_IN_USE = "FieldsInUse";

    /** The reasons of {@code UpgradeHeldBack} on the InstallPlan's Subscriptions. */
    public static final Set<String> REASONS = Set.of(NEW_PERMISSIONS, FIELDS_IN_USE);

    /** A hold for new permissions only. */
    public InstallPlanApprovalHold(String permissions) {
        this(permissions, "");
    }

    /** Empty once the InstallPlan is approved. */
    public static Optional<InstallPlanApprovalHold> of(InstallPlan plan) {
        var hold = new InstallPlanApprovalHold(
                plan.annotation(ANNOTATION).orElse(""),
                RemovedCrdFields.listedOn(plan).map(RemovedCrdFields::message).orElse(""));
        return plan.spec().approved() || hold.message().isEmpty() ? Optional.empty() : Optional.of(hold);
    }

    public String reason() {
        return removedValues.isEmpty() ? NEW_PERMISSIONS : FIELDS_IN_USE;
    }

    public String message() {
        return Stream.of(
                        removedValues.isEmpty() ? "" : removedValues + "; remove those values, or approve their loss",
                        permissions.isEmpty()
                                ? ""
                                : UpgradeAnnotations.HOLD_NEW_PERMISSIONS
                                        + " holds the upgrade because it adds permissions: " + permissions)
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(". "));
    }
}
