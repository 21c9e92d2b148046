package dev.jolm.resolver;

import dev.jolm.resolver.constraint.Requirement;

/** A statement that a solution has to respect, and that an explanation can cite. */
sealed interface Fact {

    /** A requirement gets one of its candidates. Its identity is that of the requirement. */
    record Wants(String requirement) implements Fact {}

    /** A requirement has made its choice. */
    record Takes(String requirement, Release release) implements Fact {}

    /** An installed release that no requirement can replace stays. */
    record Stays(Release release) implements Fact {}

    record Unique(Release.Claim claim) implements Fact {}

    record Requires(Holder holder, Requirement requirement) implements Fact {}

    record Unusable(Holder holder, Release.Obstacle obstacle) implements Fact {}

    /** One installed release, or all of a package's releases in the catalogs: what is true of many is said once. */
    record Holder(String name, boolean installed) {
        static Holder of(Release release) {
            return release.is(Release.Origin.CATALOG)
                    ? new Holder(release.packageName(), false)
                    : new Holder(release.name(), true);
        }
    }
}
