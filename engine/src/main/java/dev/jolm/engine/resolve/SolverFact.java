package dev.jolm.engine.resolve;

import dev.jolm.engine.resolve.constraint.DependencyRequirement;

/** A statement that a solution has to respect, and that an explanation can cite. */
sealed interface SolverFact {

    /** A requirement gets one of its candidates. Its identity is that of the requirement. */
    record Wants(String requirement) implements SolverFact {}

    /** A requirement has made its choice. */
    record Takes(String requirement, CandidateRelease release) implements SolverFact {}

    /** An installed release that no requirement can replace stays. */
    record Stays(CandidateRelease release) implements SolverFact {}

    record Unique(CandidateRelease.Claim claim) implements SolverFact {}

    record Requires(Holder holder, DependencyRequirement requirement) implements SolverFact {}

    record Unusable(Holder holder, CandidateRelease.Obstacle obstacle) implements SolverFact {}

    /** One installed release, or all of a package's releases in the catalogs: what is true of many is said once. */
    record Holder(String name, boolean installed) {
        static Holder of(CandidateRelease release) {
            return release.is(CandidateRelease.Origin.CATALOG)
                    ? new Holder(release.packageName(), false)
                    : new Holder(release.name(), true);
        }
    }
}
