package dev.jolm.engine.resolve;

import dev.jolm.engine.resolve.constraint.DependencyRequirement;

/** A statement that a solution must satisfy, and that an explanation can cite. */
sealed interface SolverConstraint {

    /** A requirement gets one of its candidates. Its identity is that of the requirement. */
    record Requested(String requirement) implements SolverConstraint {}

    /** A requirement has selected this release. */
    record Selected(String requirement, CandidateRelease release) implements SolverConstraint {}

    /** An installed release is kept because no requirement can replace it. */
    record Kept(CandidateRelease release) implements SolverConstraint {}

    record Unique(CandidateRelease.Claim claim) implements SolverConstraint {}

    record Requires(Holder holder, DependencyRequirement requirement) implements SolverConstraint {}

    record Unusable(Holder holder, CandidateRelease.Disqualifier disqualifier) implements SolverConstraint {}

    /** One installed release, or all catalog releases of a package, so that a fact they share is reported once. */
    record Holder(String name, boolean installed) {
        static Holder of(CandidateRelease release) {
            return release.is(CandidateRelease.Origin.CATALOG)
                    ? new Holder(release.packageName(), false)
                    : new Holder(release.name(), true);
        }
    }
}
