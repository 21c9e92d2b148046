package dev.jolm.engine.resolve.constraint;

import dev.jolm.api.Gvk;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.VersionRange;
import dev.jolm.catalog.BundleProperty;
import java.util.List;

/** A predicate on a single release. Its string form completes the phrase "x requires". */
public sealed interface BundleConstraint {

    /**
     * Whether the release satisfies the constraint.
     *
     * @throws InputException if the budget is exhausted
     */
    boolean test(CandidateProperties release, CelCostBudget budget);

    record Api(Gvk api) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return release.apis().contains(api);
        }

        @Override
        public String toString() {
            return "API " + api;
        }
    }

    record InPackage(String name, VersionRange range) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return release.packageName().equals(name) && range.contains(release.version());
        }

        @Override
        public String toString() {
            return "package " + name + " " + range;
        }
    }

    record Label(String label) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return release.properties().stream()
                    .anyMatch(property -> property.type().equals(BundleProperty.LABEL)
                            && property.text("label").equals(label));
        }

        @Override
        public String toString() {
            return "olm.label " + label;
        }
    }

    record Cel(String rule) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return CelEvaluator.test(rule, release.properties(), budget);
        }

        @Override
        public String toString() {
            return "properties that pass the rule `" + UntrustedTextFormatter.shorten(rule, 200) + "`";
        }
    }

    record All(List<BundleConstraint> parts) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return parts.stream().allMatch(part -> part.test(release, budget));
        }

        @Override
        public String toString() {
            return "all of (" + UntrustedTextFormatter.list(parts, 5) + ")";
        }
    }

    record Any(List<BundleConstraint> parts) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return parts.stream().anyMatch(part -> part.test(release, budget));
        }

        @Override
        public String toString() {
            return "one of (" + UntrustedTextFormatter.list(parts, 5) + ")";
        }
    }

    record Not(List<BundleConstraint> parts) implements BundleConstraint {
        @Override
        public boolean test(CandidateProperties release, CelCostBudget budget) {
            return parts.stream().noneMatch(part -> part.test(release, budget));
        }

        @Override
        public String toString() {
            return "none of (" + UntrustedTextFormatter.list(parts, 5) + ")";
        }
    }
}
