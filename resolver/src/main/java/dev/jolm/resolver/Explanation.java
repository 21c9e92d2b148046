package dev.jolm.resolver;

import static java.util.stream.Collectors.joining;

import dev.jolm.model.Labels;
import dev.jolm.model.Text;
import dev.jolm.resolver.constraint.Constraint;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Puts an objection into a few sentences and a remedy. */
final class Explanation {
    private static final int MOST_SENTENCES = 6;
    private static final int MOST_NAMES = 3;

    private final Problem problem;
    private final Release subject;

    /** In the order in which they are told. */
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

    private List<Release> heldBy(Fact fact) {
        if (fact instanceof Fact.Wants wants) {
            return problem.demand(wants.subscription()).candidates();
        }
        if (fact instanceof Fact.Takes takes) {
            return List.of(takes.release());
        }
        return fact instanceof Fact.Stays stays ? List.of(stays.release()) : List.of();
    }

    private Optional<Providers.Found> found(Fact fact) {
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
                ? problem.fixed().stream().anyMatch(release -> release.packageName().equals(wanted.name()))
                : subscribed.stream().allMatch(demand -> demand.failure() == null || demand.failure().awaited().isEmpty());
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
                .anyMatch(found -> found.releases().isEmpty() && found.withheld().isEmpty());
        return lacking ? Note.Reason.RequirementNotMet : Note.Reason.Conflict;
    }

    String cause() {
        if (isTooHard()) {
            return "The requirements of " + subject + " are too tangled to be solved within the resolver's limit.";
        }
        String told = facts.stream().limit(MOST_SENTENCES).map(this::sentence).collect(joining(" "));
        int untold = facts.size() - MOST_SENTENCES;
        return untold > 0 ? told + " (" + untold + " more such facts are left out.)" : told;
    }

    String remedy() {
        if (isTooHard()) {
            return "Subscribe to its dependencies first, which narrows the search.";
        }
        return switch (reason()) {
            case KubernetesTooOld -> "Upgrade the cluster, or choose a channel with older releases.";
            case UnsupportedInstallMode -> "Subscribe in a namespace whose OperatorGroup has a supported install mode, or change this one's target namespaces."
                    + (isAboutSubject() ? "" : " A dependency can also be installed in another namespace, if it serves this one from there.");
            case InvalidRelease -> subject.is(Release.Origin.INSTALLED) && isAboutSubject()
                    ? "Correct or remove the CSV's annotation " + Labels.PROPERTIES + ", or publish a release that replaces it."
                    : "The bundle's author has to correct this; until then, choose another release, channel or catalog.";
            case DeprecatedRelease -> "Choose a channel or catalog that has a newer release.";
            case RequirementNotMet -> "Add a catalog that offers what is missing, or install an operator that provides it to this namespace.";
            default -> conflictRemedy();
        };
    }

    private boolean isAboutSubject() {
        return problem.factsAbout(subject).stream().anyMatch(fact -> fact instanceof Fact.Unusable && facts.contains(fact));
    }

    private String conflictRemedy() {
        for (Fact fact : facts) {
            if (fact instanceof Fact.Stays stays && stays.release().is(Release.Origin.SERVING)) {
                String there = "namespace " + stays.release().home().namespace();
                return stays.release().packageName().equals(subject.packageName())
                        ? "Use that operator and delete this Subscription, or have the OperatorGroup of " + there + " leave this namespace out."
                        : "Change or remove the operator in " + there + ", or have its OperatorGroup leave this namespace out.";
            }
            if (fact instanceof Fact.Stays stays && ownerOf(stays.release()).isEmpty()) {
                return "Subscribe to the package of " + stays.release() + " so that it can be upgraded, or delete that CSV.";
            }
        }
        Set<String> others = new TreeSet<>();
        for (Fact fact : facts) {
            heldBy(fact).forEach(release -> ownerOf(release).ifPresent(demand -> others.add(demand.name())));
            found(fact).ifPresent(found -> found.withheld().forEach(demand -> others.add(demand.name())));
        }
        return others.isEmpty()
                ? "Choose another channel, or add a catalog with releases that fit together."
                : "Change this Subscription or Subscription " + Text.list(others, MOST_NAMES) + " so that they fit together, or remove one.";
    }

    private Optional<Demand> ownerOf(Release release) {
        return problem.demands().stream().filter(demand -> demand.candidates().contains(release)).findFirst();
    }

    private String sentence(Fact fact) {
        if (fact instanceof Fact.Requires requires) {
            return holders(fact) + requirement(requires);
        }
        if (fact instanceof Fact.Unusable unusable) {
            return Failures.sentence(holders(fact) + " " + unusable.obstacle().text());
        }
        if (fact instanceof Fact.Wants wants) {
            return position(problem.demand(wants.subscription())) + ".";
        }
        if (fact instanceof Fact.Takes takes) {
            return "Subscription " + takes.subscription() + ", which chooses first, takes " + takes.release() + ".";
        }
        return fact instanceof Fact.Stays stays ? presence(stays.release()) : uniqueness(((Fact.Unique) fact).claim());
    }

    private String holders(Fact fact) {
        List<Release> holders = involved.stream().filter(release -> problem.factsAbout(release).contains(fact)).toList();
        Release first = holders.isEmpty() ? subject : holders.get(0);
        int others = holders.size() - 1;
        if (first.is(Release.Origin.INSTALLED)) {
            return "The installed " + first;
        }
        return others < 1 ? first.name() : first + ", like " + others + (others == 1 ? " other release," : " other releases,");
    }

    private String requirement(Fact.Requires fact) {
        Constraint constraint = fact.requirement().constraint();
        String words = fact.requirement().failureMessages().stream()
                .limit(MOST_NAMES)
                .map(message -> " Its author says: " + Failures.sentence(Text.shorten(message, 300)))
                .collect(joining());
        if (constraint instanceof Constraint.Not not) {
            return " cannot run beside " + Text.list(not.parts(), MOST_NAMES) + "." + words;
        }
        Providers.Found found = problem.providers().of(constraint);
        String lead = constraint instanceof Constraint.Api || constraint instanceof Constraint.InPackage
                ? " requires "
                : " requires an operator with ";
        return lead + constraint + supply(constraint, found) + "." + words;
    }

    private String supply(Constraint constraint, Providers.Found found) {
        String broken = found.brokenChannels().stream().limit(1).map(text -> " (" + text + ")").collect(joining());
        String withheld = found.withheld().stream()
                .limit(MOST_NAMES)
                .map(demand -> ", but " + position(demand))
                .collect(joining());
        if (found.releases().isEmpty()) {
            return withheld.isEmpty() ? ", which no catalog offers" + broken + nearMiss(constraint) : withheld;
        }
        Set<String> packages = found.releases().stream().map(Explanation::packageOrName).collect(Collectors.toCollection(LinkedHashSet::new));
        return (constraint instanceof Constraint.InPackage ? "" : ", which comes with " + Text.list(packages, MOST_NAMES)) + withheld;
    }

    private String nearMiss(Constraint constraint) {
        return constraint instanceof Constraint.InPackage wanted
                ? problem.providers().versionsOnOffer(wanted.name()).map(versions -> " (on offer: " + versions + ")").orElse("")
                : "";
    }

    private static String packageOrName(Release release) {
        return release.packageName().isEmpty() ? release.name() : release.packageName();
    }

    private static String position(Demand demand) {
        String start = "Subscription " + demand.name();
        List<Release> offered = demand.offers().stream().map(Offers.Offer::release).toList();
        Release current = demand.current().orElse(null);
        if (current != null) {
            return start + (offered.isEmpty()
                    ? " stays at " + current
                    : " is at " + current + " and can next take only " + Text.list(offered, MOST_NAMES));
        }
        return offered.isEmpty()
                ? start + ", which decides on package " + demand.packageName() + ", cannot be resolved"
                : start + " asks for " + (offered.size() == 1 ? offered.get(0) : "a release of " + demand.packageName() + " from channel " + demand.channel());
    }

    private String presence(Release release) {
        if (release.is(Release.Origin.SERVING)) {
            return release + " in namespace " + release.home().namespace() + " already serves this namespace.";
        }
        return release + ownerOf(release)
                .map(demand -> " stays, as Subscription " + demand.name() + " cannot be resolved.")
                .orElse(" is installed without a Subscription, so it stays.");
    }

    private String uniqueness(Claim claim) {
        if (claim instanceof Claim.OnPackage onPackage) {
            return "Only one release of package " + onPackage.name() + " can serve a namespace.";
        }
        Map<String, Release> rivals = new LinkedHashMap<>();
        involved.stream()
                .filter(release -> release.claims().contains(claim))
                .forEach(release -> rivals.putIfAbsent(packageOrName(release), release));
        return claim instanceof Claim.OnApi onApi
                ? "API " + onApi.api() + " can have only one provider, and comes with each of " + Text.list(rivals.values(), MOST_NAMES) + "."
                : "Only one CSV can be named " + ((Claim.OnName) claim).name() + ".";
    }
}
