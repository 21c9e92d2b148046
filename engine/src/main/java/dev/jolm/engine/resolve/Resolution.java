package dev.jolm.engine.resolve;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a {@link ResolutionRequest}. Each requirement is in exactly one group. */
public record Resolution(List<Group> groups) {
    /**
     * One or more requirements that depend on each other, sorted by name. A failed requirement is alone in its group,
     * and the others are solved with its operator unchanged.
     */
    public record Group(List<Member> members, GroupResolutionOutcome outcome) {}

    /**
     * The details of one requirement, regardless of its group's outcome.
     *
     * @param notes what was held back, and why
     * @param deprecations in the order package, channel, bundle
     * @param needsRollback whether a rollback is requested and not yet done
     * @param lacksDependency whether the installed release requires something that is not installed
     * @param upcoming the likely upgrade once the installed release has succeeded; null if no upgrade is waiting for
     *     that
     */
    public record Member(
            PackageRequirement requirement,
            List<UpgradeHeldBackNote> notes,
            List<DeprecationNotice> deprecations,
            boolean needsRollback,
            boolean lacksDependency,
            @Nullable SelectedBundle upcoming) {
        public String name() {
            return requirement.name();
        }
    }
}
