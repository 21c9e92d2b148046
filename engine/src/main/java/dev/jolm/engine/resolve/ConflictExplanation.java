package dev.jolm.engine.resolve;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.resolve.constraint.BundleConstraint;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Explains why a release was not selected and how to fix that, from the facts that rule it out. */
final class ConflictExplanation {
    private static final int MAX_SENTENCES = 6;
    private static final int MAX_PER_PACKAGE = 2;
    private static final int MAX_NAMES = 3;

    private final SatProblem problem;
    private final CandidateRelease subject;

    /** In the order in which they are reported. */
    private final Set<SolverConstraint> facts = new LinkedHashSet<>();

    /** The releases that the facts are about, the subject first. */
    private final Set<CandidateRelease> involved = new LinkedHashSet<>();

    ConflictExplanation(SatProblem problem, SatReleaseSelector.Objection objection) {
        this.problem = problem;
        this.subject = objection.release();
        follow(List.of(subject), objection.facts());
        for (SolverConstraint fact : objection.facts()) {
            List<CandidateRelease> held = forcedBy(fact);
            if (!held.isEmpty()) {
                facts.add(fact);
                follow(held, objection.facts());
            }
        }
        facts.addAll(objection.facts());
    }

    /** Follows dependencies, so that each sentence is about a release that an earlier sentence has named. */
    private void follow(Collection<CandidateRelease> start, List<SolverConstraint> cited) {
        Deque<CandidateRelease> queue = new ArrayDeque<>(start);
        while (!queue.isEmpty()) {
            CandidateRelease release = queue.remove();
            if (involved.add(release)) {
                for (SolverConstraint fact : problem.factsAbout(release)) {
                    if (cited.contains(fact) && facts.add(fact)) {
                        found(fact).ifPresent(found -> queue.addAll(found.releases()));
                    }
                }
            }
        }
    }

    /** The releases of which a fact forces at least one to be in the namespace. */
    private List<CandidateRelease> forcedBy(SolverConstraint fact) {
        if (fact instanceof SolverConstraint.Requested requested) {
            return problem.candidatesOf(requested.requirement()).releases();
        }
        if (fact instanceof SolverConstraint.Selected selected) {
            return List.of(selected.release());
        }
        return fact instanceof SolverConstraint.Kept kept ? List.of(kept.release()) : List.of();
    }

    private Optional<DependencyProviderFinder.Found> found(SolverConstraint fact) {
        return fact instanceof SolverConstraint.Requires requires
                        && !requires.requirement().forbids()
                ? Optional.of(problem.providers().of(requires.requirement().constraint()))
                : Optional.empty();
    }

    CandidateRelease subject() {
        return subject;
    }

    boolean solverGaveUp() {
        return facts.isEmpty();
    }

    /** Whether an unavailable catalog might provide the missing dependency. */
    boolean dependsOnCatalogs() {
        return facts.stream()
                .anyMatch(fact -> fact instanceof SolverConstraint.Requires requires
                        && !requires.requirement().forbids()
                        && !isDecidedHere(requires.requirement().constraint()));
    }

    private boolean isDecidedHere(BundleConstraint constraint) {
        if (!(constraint instanceof BundleConstraint.InPackage wanted)) {
            return false;
        }
        List<RequirementCandidates> required = problem.requirements().stream()
                .filter(candidates -> candidates.packageName().equals(wanted.name()))
                .toList();
        return required.isEmpty()
                ? problem.fixed().stream()
                        .anyMatch(release -> release.packageName().equals(wanted.name()))
                : required.stream()
                        .allMatch(candidates -> candidates.failure() == null
                                || candidates.failure().awaited().isEmpty());
    }

    UpgradeHeldBackNote.Reason reason() {
        if (facts.stream().anyMatch(fact -> !forcedBy(fact).isEmpty())) {
            return UpgradeHeldBackNote.Reason.Conflict;
        }
        for (SolverConstraint fact : facts) {
            if (fact instanceof SolverConstraint.Unusable unusable) {
                return unusable.disqualifier().reason();
            }
        }
        boolean lacking = facts.stream()
                .flatMap(fact -> found(fact).stream())
                .anyMatch(
                        found -> found.releases().isEmpty() && found.withheld().isEmpty());
        return lacking ? UpgradeHeldBackNote.Reason.RequirementNotMet : UpgradeHeldBackNote.Reason.Conflict;
    }

    /** One sentence for each fact. */
    String cause() {
        if (solverGaveUp()) {
            return "The requirements of " + subject + " are too complex to solve within the resolver's limit.";
        }
        List<SolverConstraint> reported = factsToReport();
        String text = reported.stream().map(this::sentence).collect(joining(" "));
        int omitted = facts.size() - reported.size();
        return omitted == 0 ? text : text + " (Further causes omitted: " + omitted + ".)";
    }

    /** Old releases of a package tend to add variants of the same cause, which must not crowd out other causes. */
    private List<SolverConstraint> factsToReport() {
        if (facts.size() <= MAX_SENTENCES) {
            return List.copyOf(facts);
        }
        Map<Object, Integer> counts = new HashMap<>();
        return facts.stream()
                .filter(fact -> counts.merge(topic(fact), 1, Integer::sum) <= MAX_PER_PACKAGE)
                .limit(MAX_SENTENCES)
                .toList();
    }

    private static Object topic(SolverConstraint fact) {
        if (fact instanceof SolverConstraint.Requires requires) {
            return requires.holder();
        }
        return fact instanceof SolverConstraint.Unusable unusable ? unusable.holder() : fact;
    }

    private String sentence(SolverConstraint fact) {
        if (fact instanceof SolverConstraint.Requires requires) {
            return holders(fact) + requirement(requires);
        }
        if (fact instanceof SolverConstraint.Unusable unusable) {
            return withPeriod(holders(fact) + " " + unusable.disqualifier().text());
        }
        if (fact instanceof SolverConstraint.Requested requested) {
            return describeRequirement(problem.candidatesOf(requested.requirement())) + ".";
        }
        if (fact instanceof SolverConstraint.Selected selected) {
            return problem.candidatesOf(selected.requirement()).requirement().owner()
                    + ", which takes precedence, selects " + selected.release() + ".";
        }
        return fact instanceof SolverConstraint.Kept kept
                ? describeKept(kept.release())
                : describeClaim(((SolverConstraint.Unique) fact).claim());
    }

    private String holders(SolverConstraint fact) {
        List<CandidateRelease> holders = involved.stream()
                .filter(release -> problem.factsAbout(release).contains(fact))
                .toList();
        CandidateRelease first = holders.isEmpty() ? subject : holders.get(0);
        int others = holders.size() - 1;
        if (first.is(CandidateRelease.Origin.INSTALLED)) {
            return "The installed " + first;
        }
        return others < 1
                ? first.name()
                : first + ", like " + others + (others == 1 ? " other release," : " other releases,");
    }

    private String requirement(SolverConstraint.Requires fact) {
        BundleConstraint constraint = fact.requirement().constraint();
        String authorMessages = fact.requirement().failureMessages().stream()
                .limit(MAX_NAMES)
                .map(message -> " Its author says: " + withPeriod(UntrustedTextFormatter.shorten(message, 300)))
                .collect(joining());
        if (constraint instanceof BundleConstraint.Not not) {
            return " cannot be installed together with " + UntrustedTextFormatter.list(not.parts(), MAX_NAMES) + "."
                    + authorMessages;
        }
        DependencyProviderFinder.Found found = problem.providers().of(constraint);
        String lead = constraint instanceof BundleConstraint.Api || constraint instanceof BundleConstraint.InPackage
                ? " requires "
                : " requires an operator with ";
        return lead + constraint + describeProviders(constraint, found) + "." + authorMessages;
    }

    private String describeProviders(BundleConstraint constraint, DependencyProviderFinder.Found found) {
        String withheld = found.withheld().stream()
                .filter(candidates -> found.releases().isEmpty()
                        || !facts.contains(new SolverConstraint.Requested(candidates.name())))
                .limit(MAX_NAMES)
                .map(candidates -> ", but " + describeRequirement(candidates))
                .collect(joining());
        if (found.releases().isEmpty()) {
            return withheld.isEmpty() ? ", which no catalog provides" + nearMiss(constraint, found) : withheld;
        }
        if (constraint instanceof BundleConstraint.InPackage) {
            return withheld;
        }

        boolean dropped = !found.releases().contains(subject)
                && found.releases().stream()
                        .anyMatch(other -> other.packageName().equals(subject.packageName()));
        return ", which is provided by " + byPackage(found.releases()) + (dropped ? " and not by " + subject : "")
                + withheld;
    }

    private String nearMiss(BundleConstraint constraint, DependencyProviderFinder.Found found) {
        return found.excluded().stream()
                .findFirst()
                .or(() -> constraint instanceof BundleConstraint.InPackage wanted
                        ? problem.providers().availableVersions(wanted.name()).map(versions -> "available: " + versions)
                        : Optional.empty())
                .map(text -> " (" + text + ")")
                .orElse("");
    }

    private static String byPackage(Set<CandidateRelease> releases) {
        List<String> names = releases.stream()
                .collect(Collectors.groupingBy(
                        ConflictExplanation::packageOrName, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(some -> some.size() == 1
                        ? some.get(0).name()
                        : some.size() + " releases of " + packageOrName(some.get(0)))
                .toList();
        return UntrustedTextFormatter.list(names, MAX_NAMES);
    }

    private static String packageOrName(CandidateRelease release) {
        return release.packageName().isEmpty() ? release.name() : release.packageName();
    }

    private static String describeRequirement(RequirementCandidates candidates) {
        String start = candidates.requirement().owner()
                + candidates
                        .requirement()
                        .describePin()
                        .map(pin -> " (" + pin + ")")
                        .orElse("");
        List<CandidateRelease> offered =
                candidates.offers().stream().map(VisibleCatalogs.Offer::release).toList();
        CandidateRelease current = candidates.current().orElse(null);
        if (current != null) {
            return start
                    + (offered.isEmpty()
                            ? " stays at " + current
                            : " is at " + current + " and can upgrade only to "
                                    + UntrustedTextFormatter.list(offered, MAX_NAMES));
        }
        return offered.isEmpty()
                ? start + ", which controls package " + candidates.packageName() + ", cannot be resolved"
                : start + " requests "
                        + (offered.size() == 1
                                ? offered.get(0)
                                : "a release of " + candidates.packageName() + " from channel " + candidates.channel());
    }

    private String describeKept(CandidateRelease release) {
        if (release.is(CandidateRelease.Origin.SERVING)) {
            return release + " in namespace " + release.home().namespace() + " already serves this namespace.";
        }
        return release
                + problem.ownerOf(release)
                        .map(candidates ->
                                " is kept because " + candidates.requirement().owner() + " cannot be resolved.")
                        .orElse(" is installed without a Subscription, so it cannot be replaced.");
    }

    private String describeClaim(CandidateRelease.Claim claim) {
        if (claim instanceof CandidateRelease.Claim.OnPackage onPackage) {
            return "Only one release of package " + onPackage.name() + " can serve a namespace.";
        }
        Map<String, CandidateRelease> claimingReleases = new LinkedHashMap<>();
        involved.stream()
                .filter(release -> release.claims().contains(claim))
                .forEach(release -> claimingReleases.putIfAbsent(packageOrName(release), release));
        return claim instanceof CandidateRelease.Claim.OnApi onApi
                ? "API " + onApi.api() + " can have only one provider, but is provided by "
                        + UntrustedTextFormatter.list(claimingReleases.values(), MAX_NAMES) + "."
                : "Only one CSV can be named " + ((CandidateRelease.Claim.OnName) claim).name() + ".";
    }

    /** How to fix the conflict. */
    String remedy() {
        if (solverGaveUp()) {
            return "Subscribe to its dependencies first, which narrows the search.";
        }
        return switch (reason()) {
            case KubernetesTooOld -> "Upgrade the cluster, or choose a channel with older releases.";
            case UnsupportedInstallMode ->
                "Subscribe in a namespace whose OperatorGroup has a supported install mode, or change this OperatorGroup's target namespaces."
                        + (isAboutSubject()
                                ? ""
                                : " A dependency can also be installed in another namespace whose OperatorGroup targets this one.");
            case NoInstallModes ->
                "Choose a newer release. Or, to assume OwnNamespace, " + RemovedApi.HOW_TO_CONVERT + ".";
            case InvalidRelease ->
                subject.is(CandidateRelease.Origin.INSTALLED) && isAboutSubject()
                        ? "Fix or remove the CSV's annotation " + Labels.PROPERTIES
                                + ", or publish a release that replaces it."
                        : "The bundle's author must fix this; until then, choose another release, channel or catalog.";
            case DeprecatedRelease -> "Choose a channel or catalog that has a newer release.";
            case RequirementNotMet ->
                "Add a catalog that provides the missing dependency, or install an operator that provides it to this namespace.";
            default -> conflictRemedy();
        };
    }

    private boolean isAboutSubject() {
        return problem.factsAbout(subject).stream()
                .anyMatch(fact -> fact instanceof SolverConstraint.Unusable && facts.contains(fact));
    }

    private String conflictRemedy() {
        for (SolverConstraint fact : facts) {
            if (fact instanceof SolverConstraint.Kept kept && kept.release().is(CandidateRelease.Origin.SERVING)) {
                String there = "namespace " + kept.release().home().namespace();
                return kept.release().packageName().equals(subject.packageName())
                        ? "Use that operator and delete this Subscription, or change the OperatorGroup of " + there
                                + " so that it does not target this namespace."
                        : "Change or remove the operator in " + there
                                + ", or change its OperatorGroup so that it does not target this namespace.";
            }
            if (fact instanceof SolverConstraint.Kept kept
                    && problem.ownerOf(kept.release()).isEmpty()) {
                return "Subscribe to the package of " + kept.release()
                        + " so that it can be upgraded, or delete that CSV.";
            }
        }
        Set<String> others = new TreeSet<>();
        for (SolverConstraint fact : facts) {
            forcedBy(fact)
                    .forEach(
                            release -> problem.ownerOf(release).ifPresent(candidates -> others.add(candidates.name())));
            found(fact).ifPresent(found -> found.withheld().forEach(candidates -> others.add(candidates.name())));
        }
        problem.ownerOf(subject).ifPresent(own -> others.remove(own.name()));
        return others.isEmpty()
                ? "Choose another channel, or add a catalog with compatible releases."
                : "Change this Subscription or Subscription " + UntrustedTextFormatter.list(others, MAX_NAMES)
                        + " so that they are compatible, or remove one.";
    }

    static String withPeriod(String text) {
        return text.endsWith(".") ? text : text + ".";
    }
}
