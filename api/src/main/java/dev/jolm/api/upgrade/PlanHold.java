package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallPlan;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Why an InstallPlan waits for approval even if its Subscriptions are Automatic: it widens RBAC, or drops users' values.
 *
 * @param permissions those that it adds, in words, the dangerous ones first; empty if they do not hold it
 * @param removedValues the fields and objects that lose values, in words; empty if there are none
 */
public record PlanHold(String permissions, String removedValues) {
    /** The annotation of the plan. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "new-permissions";

    private static final String NEW_PERMISSIONS = "NewPermissions";
    private static final String FIELDS_IN_USE = "FieldsInUse";

    /** The reasons of {@code UpgradeHeldBack} on the plan's Subscriptions. */
    public static final Set<String> REASONS = Set.of(NEW_PERMISSIONS, FIELDS_IN_USE);

    /** For new permissions alone. */
    public PlanHold(String permissions) {
        this(permissions, "");
    }

    /** None once the plan is approved. */
    public static Optional<PlanHold> of(InstallPlan plan) {
        var hold = new PlanHold(
                plan.annotation(ANNOTATION).orElse(""),
                RemovedFields.listedOn(plan).map(RemovedFields::message).orElse(""));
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
                                : UpgradePolicy.HOLD_NEW_PERMISSIONS + " holds the upgrade, as it adds permissions: "
                                        + permissions)
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(". "));
    }
}
