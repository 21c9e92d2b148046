package dev.jolm.resolver;

import dev.jolm.model.Labels;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.Text;
import java.util.Set;
import java.util.TreeSet;

/** Says what a person can do about an explanation. */
record Remedies(Problem problem, Explanation explanation) {
    private static final int MOST_NAMES = 3;

    String text() {
        if (explanation.isTooHard()) {
            return "Subscribe to its dependencies first, which narrows the search.";
        }
        return switch (explanation.reason()) {
            case KubernetesTooOld -> "Upgrade the cluster, or choose a channel with older releases.";
            case UnsupportedInstallMode ->
                "Subscribe in a namespace whose OperatorGroup has a supported install mode, or change this one's target namespaces."
                        + (isAboutSubject()
                                ? ""
                                : " A dependency can also be installed in another namespace, if it serves this one from there.");
            case NoInstallModes -> "Choose a newer release, or have OwnNamespace assumed: " + RemovedApi.WAY_OUT + ".";
            case InvalidRelease ->
                explanation.subject().is(Release.Origin.INSTALLED) && isAboutSubject()
                        ? "Correct or remove the CSV's annotation " + Labels.PROPERTIES
                                + ", or publish a release that replaces it."
                        : "The bundle's author has to correct this; until then, choose another release, channel or catalog.";
            case DeprecatedRelease -> "Choose a channel or catalog that has a newer release.";
            case RequirementNotMet ->
                "Add a catalog that offers what is missing, or install an operator that provides it to this namespace.";
            default -> conflictRemedy();
        };
    }

    private boolean isAboutSubject() {
        return problem.factsAbout(explanation.subject()).stream()
                .anyMatch(fact ->
                        fact instanceof Fact.Unusable && explanation.facts().contains(fact));
    }

    private String conflictRemedy() {
        for (Fact fact : explanation.facts()) {
            if (fact instanceof Fact.Stays stays && stays.release().is(Release.Origin.SERVING)) {
                String there = "namespace " + stays.release().home().namespace();
                return stays.release()
                                .packageName()
                                .equals(explanation.subject().packageName())
                        ? "Use that operator and delete this Subscription, or have the OperatorGroup of " + there
                                + " leave this namespace out."
                        : "Change or remove the operator in " + there
                                + ", or have its OperatorGroup leave this namespace out.";
            }
            if (fact instanceof Fact.Stays stays
                    && problem.ownerOf(stays.release()).isEmpty()) {
                return "Subscribe to the package of " + stays.release()
                        + " so that it can be upgraded, or delete that CSV.";
            }
        }
        Set<String> others = new TreeSet<>();
        for (Fact fact : explanation.facts()) {
            explanation
                    .heldBy(fact)
                    .forEach(release -> problem.ownerOf(release).ifPresent(demand -> others.add(demand.name())));
            explanation.found(fact).ifPresent(found -> found.withheld().forEach(demand -> others.add(demand.name())));
        }
        problem.ownerOf(explanation.subject()).ifPresent(own -> others.remove(own.name()));
        return others.isEmpty()
                ? "Choose another channel, or add a catalog with releases that fit together."
                : "Change this Subscription or Subscription " + Text.list(others, MOST_NAMES)
                        + " so that they fit together, or remove one.";
    }
}
