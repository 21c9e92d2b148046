package dev.jolm.resolver;

import dev.jolm.resolver.constraint.Constraint;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An objection, with its facts in the order in which they are best told. */
final class Explanation {
    private final Problem problem;
    private final Release subject;

    private final Set<Fact> facts = new LinkedHashSet<>();
    private final Set<Release> involved = new LinkedHashSet<>();

    Explanation(Problem problem, Selection.Objection objection) {
        this.problem = problem;
        this.subject = objection.release();
        follow(List.of(subject), objection.facts());
        for (Fact fact : objection.facts()) {
            List<Release> held = heldBy(fact);
            if (!held.isEmpty()) {
                facts.add(fact);
                follow(held, objection.facts());
            }
        }
        facts.addAll(objection.facts());
    }

    /** Walks along requirements, so that each sentence is about something that an earlier one has named. */
    private void follow(Collection<Release> start, List<Fact> cited) {
        Deque<Release> queue = new ArrayDeque<>(start);
        while (!queue.isEmpty()) {
            Release release = queue.remove();
            if (involved.add(release)) {
                for (Fact fact : problem.factsAbout(release)) {
                    if (cited.contains(fact) && facts.add(fact)) {
                        found(fact).ifPresent(found -> queue.addAll(found.releases()));
                    }
                }
            }
        }
    }

    /** The releases that a fact keeps in the namespace, or one of which it does. */
    List<Release> heldBy(Fact fact) {
        if (fact instanceof Fact.Wants wants) {
            return problem.demand(wants.subscription()).candidates();
        }
        if (fact instanceof Fact.Takes takes) {
            return List.of(takes.release());
        }
        return fact instanceof Fact.Stays stays ? List.of(stays.release()) : List.of();
    }

    Optional<Providers.Found> found(Fact fact) {
        return fact instanceof Fact.Requires requires && !requires.requirement().forbids()
                ? Optional.of(problem.providers().of(requires.requirement().constraint()))
                : Optional.empty();
    }

    Release subject() {
        return subject;
    }

    boolean isTooHard() {
        return facts.isEmpty();
    }

    /** Whether a catalog that cannot be read might hold what is missing. */
    boolean dependsOnCatalogs() {
        return facts.stream()
                .anyMatch(fact -> fact instanceof Fact.Requires requires
                        && !requires.requirement().forbids()
                        && !isDecidedHere(requires.requirement().constraint()));
    }

    private boolean isDecidedHere(Constraint constraint) {
        if (!(constraint instanceof Constraint.InPackage wanted)) {
            return false;
        }
        List<Demand> subscribed = problem.demands().stream()
                .filter(demand -> demand.packageName().equals(wanted.name()))
                .toList();
        return subscribed.isEmpty()
                ? problem.fixed().stream()
                        .anyMatch(release -> release.packageName().equals(wanted.name()))
                : subscribed.stream()
                        .allMatch(demand -> demand.failure() == null
                                || demand.failure().awaited().isEmpty());
    }

    Note.Reason reason() {
        if (facts.stream().anyMatch(fact -> !heldBy(fact).isEmpty())) {
            return Note.Reason.Conflict;
        }
        for (Fact fact : facts) {
            if (fact instanceof Fact.Unusable unusable) {
                return unusable.obstacle().reason();
            }
        }
        boolean lacking = facts.stream()
                .flatMap(fact -> found(fact).stream())
                .anyMatch(
                        found -> found.releases().isEmpty() && found.withheld().isEmpty());
        return lacking ? Note.Reason.RequirementNotMet : Note.Reason.Conflict;
    }

    Set<Fact> facts() {
        return facts;
    }

    /** The releases that the facts are about, the subject first. */
    Set<Release> involved() {
        return involved;
    }

    String cause() {
        return new Causes(problem, this).text();
    }

    String remedy() {
        return new Remedies(problem, this).text();
    }
}
