package dev.jolm.engine.resolve;

import dev.jolm.engine.resolve.constraint.DependencyRequirement;

/** A statement that a solution must satisfy, and that an explanation can cite. */
sealed interface SolverFact {

    /** A requirement gets one of its candidates. Its identity is that of the requirement. */
    record Requested(String requirement) implements SolverFact {}

    /** A requirement has selected this release. */
    record Selected(String requirement, CandidateRelease release) implements SolverFact {}

    /** An installed release is kept because no requirement can replace it. */
    record Kept(CandidateRelease release) implements SolverFact {}

    record Unique(CandidateRelease.Claim claim) implements SolverFact {}

    record Requires(Holder holder, DependencyRequirement requirement) implements SolverFact {}

    record Unusable(Holder holder, CandidateRelease.Disqualifier disqualifier) implements SolverFact {}

    /** One installed release, or all catalog releases of a package, so that a fact they share is reported once. */
    record Holder(String name, boolean installed) {
        static Holder of(CandidateRelease release) {
            return release.is(CandidateRelease.Origin.CATALOG)
                    ? new Holder(release.packageName(), false)
                    : new Holder(release.name(), true);
        }
    }
}
