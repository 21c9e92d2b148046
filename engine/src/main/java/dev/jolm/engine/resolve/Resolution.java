package dev.jolm.engine.resolve;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a {@link ResolutionRequest}. Each requirement is in exactly one group. */
public record Resolution(List<Group> groups) {
    /**
     * Requirements that depend on one another, at least one, by name. One that failed is alone in its group, and the
     * others are solved with its operator left as it is.
     */
    public record Group(List<Member> members, ResolutionOutcome outcome) {}

    /**
     * What there is to say of one requirement, whatever the outcome of its group.
     *
     * @param notes what was held back, and why
     * @param deprecations in the order package, channel, bundle
     * @param goesBack whether it is to be rolled back, and has not been yet
     * @param lacksDependency whether the installed release requires something that is not installed
     * @param upcoming the upgrade that is likely once the installed release has settled; null if none waits for that
     */
    public record Member(
            PackageRequirement requirement,
            List<HoldBackNote> notes,
            List<Deprecation> deprecations,
            boolean goesBack,
            boolean lacksDependency,
            @Nullable BundleChoice upcoming) {
        public String name() {
            return requirement.name();
        }
    }
}
