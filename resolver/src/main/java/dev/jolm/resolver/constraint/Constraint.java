package dev.jolm.resolver.constraint;

import dev.jolm.catalog.Property;
import dev.jolm.model.Gvk;
import dev.jolm.model.Text;
import dev.jolm.model.VersionRange;
import java.util.List;

/** A test that one release passes or fails by itself. Its text completes the phrase "x requires". */
public sealed interface Constraint {

    /**
     * Whether the release passes.
     *
     * @throws InputException if the budget runs out
     */
    boolean test(Traits release, CelBudget budget);

    record Api(Gvk api) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return release.apis().contains(api);
        }

        @Override
        public String toString() {
            return "API " + api;
        }
    }

    record InPackage(String name, VersionRange range) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return release.packageName().equals(name) && range.contains(release.version());
        }

        @Override
        public String toString() {
            return "package " + name + " " + range;
        }
    }

    record Label(String label) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return release.properties().stream()
                    .anyMatch(property -> property.type().equals(Property.LABEL)
                            && property.text("label").equals(label));
        }

        @Override
        public String toString() {
            return "olm.label " + label;
        }
    }

    record Cel(String rule) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return CelRules.test(rule, release.properties(), budget);
        }

        @Override
        public String toString() {
            return "properties that pass the rule `" + Text.shorten(rule, 200) + "`";
        }
    }

    record All(List<Constraint> parts) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return parts.stream().allMatch(part -> part.test(release, budget));
        }

        @Override
        public String toString() {
            return "all of (" + Text.list(parts, 5) + ")";
        }
    }

    record Any(List<Constraint> parts) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return parts.stream().anyMatch(part -> part.test(release, budget));
        }

        @Override
        public String toString() {
            return "one of (" + Text.list(parts, 5) + ")";
        }
    }

    record Not(List<Constraint> parts) implements Constraint {
        @Override
        public boolean test(Traits release, CelBudget budget) {
            return parts.stream().noneMatch(part -> part.test(release, budget));
        }

        @Override
        public String toString() {
            return "none of (" + Text.list(parts, 5) + ")";
        }
    }
}
