package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the reasons against a requirement's candidates into a failure or into hold-back notes. */
final class ResolutionFailureAnalyzer {
    private final SatProblem problem;
    private final SatReleaseSelector releaseSelector;
    private final List<VisibleCatalog> readable;
    private final List<VisibleCatalog> unavailable;

    ResolutionFailureAnalyzer(SatProblem problem, SatReleaseSelector releaseSelector, VisibleCatalogs catalogs) {
        this.problem = problem;
        this.releaseSelector = releaseSelector;
        this.readable = catalogs.all();
        this.unavailable = catalogs.unavailable();
    }

    /**
     * A failure for a requirement whose result is unknown: an unavailable catalog might change it, or the solver gave
     * up. Falling back to an older release would then be a guess. An installed operator just keeps its release.
     */
    Optional<GroupResolutionOutcome.Failed> undecided(RequirementCandidates candidates) {
        if (candidates.installed() != null && !releaseSelector.isRejected(candidates)) {
            return Optional.empty();
        }
        for (ConflictExplanation explanation : explanations(candidates)) {
            if (explanation.solverGaveUp()) {
                return Optional.of(
                        GroupResolutionOutcome.Failed.prevented(explanation.cause(), explanation.remedy(), List.of()));
            }
            if (awaitsCatalog(explanation)) {
                return Optional.of(GroupResolutionOutcome.Failed.prevented(
                        cause(explanation),
                        "Resolution resumes automatically once that catalog is available or is removed.",
                        unavailable.stream().map(VisibleCatalog::key).toList()));
            }
        }
        return Optional.empty();
    }

    /** A new dependency stays with the catalog that it came from, so an outage must not override catalog priorities. */
    Optional<GroupResolutionOutcome.Failed> awaitingHigherPriorityCatalog(RequirementCandidates candidates) {
        if (unavailable.isEmpty() || candidates.failure() != null || releaseSelector.isRejected(candidates)) {
            return Optional.empty();
        }
        SuccessorsFunction<CandidateRelease> providers =
                release -> releaseSelector.dependencies().getOrDefault(release, List.of());
        for (CandidateRelease requirer :
                Traverser.forGraph(providers).breadthFirst(releaseSelector.pickOf(candidates))) {
            for (CandidateRelease provider : providers.successors(requirer)) {
                List<VisibleCatalog> better = preferredTo(provider, requirer);
                if (!better.isEmpty()) {
                    return Optional.of(GroupResolutionOutcome.Failed.prevented(
                            requirer.name() + " would get " + provider.name() + " from catalog " + provider.home()
                                    + ", but a catalog of higher priority may provide another. "
                                    + better.get(0).describeProblem(),
                            "Resolution resumes automatically once that catalog is available or is removed.",
                            better.stream().map(VisibleCatalog::key).toList()));
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Priority does not apply to a provider that is installed, directly required, or in the requiring bundle's own
     * catalog.
     */
    private List<VisibleCatalog> preferredTo(CandidateRelease provider, CandidateRelease requirer) {
        if (!provider.is(CandidateRelease.Origin.CATALOG)
                || provider.home().equals(requirer.home())
                || problem.ownerOf(provider).isPresent()) {
            return List.of();
        }
        return readable.stream()
                .filter(catalog -> catalog.key().equals(provider.home()))
                .flatMap(home -> unavailable.stream().filter(other -> other.priority() > home.priority()))
                .toList();
    }

    /** An impossible upgrade is only a note, but an impossible rollback is a failure. */
    Optional<GroupResolutionOutcome.Failed> impossibleRollback(RequirementCandidates candidates) {
        if (!candidates.needsRollback()
                || candidates.offers().isEmpty()
                || releaseSelector.isRejected(candidates)
                || !releaseSelector.pickOf(candidates).is(CandidateRelease.Origin.INSTALLED)) {
            return Optional.empty();
        }
        return explanations(candidates).stream()
                .findFirst()
                .map(explanation -> RollbackCandidateFinder.rollbackFailure(
                        releaseSelector.pickOf(candidates).name(),
                        explanation.subject().name(),
                        cause(explanation),
                        explanation.remedy()
                                + (explanation.reason() == UpgradeHeldBackNote.Reason.Conflict
                                        ? " Operators that need each other roll back together once each is pinned to its earlier release."
                                        : "")));
    }

    /** For a requirement that was rejected. */
    GroupResolutionOutcome.Failed failure(RequirementCandidates candidates) {
        List<ConflictExplanation> explanations = explanations(candidates);
        ConflictExplanation first = explanations.get(0);
        String causes =
                distinct(explanations).stream().map(ConflictExplanation::cause).collect(joining(" "));
        String cause = candidates.installed() == null && candidates.offers().size() > 1
                ? "none of the " + candidates.offers().size() + " releases of " + candidates.packageName()
                        + " in channel "
                        + candidates.channel()
                        + candidates
                                .requirement()
                                .describePin()
                                .map(pin -> " matching " + pin)
                                .orElse("") + " can be installed. " + causes
                : causes;
        return first.reason() == UpgradeHeldBackNote.Reason.InvalidRelease
                ? GroupResolutionOutcome.Failed.prevented(cause, first.remedy(), List.of())
                : GroupResolutionOutcome.Failed.unsatisfiable(cause, first.remedy());
    }

    List<UpgradeHeldBackNote> notes(RequirementCandidates candidates) {
        if (releaseSelector.isRejected(candidates)) {
            return candidates.notes();
        }
        Stream<UpgradeHeldBackNote> heldBack = distinct(explanations(candidates)).stream()
                .map(explanation -> UpgradeHeldBackNote.of(
                        explanation.reason(), explanation.subject() + " is held back. " + cause(explanation)));
        return Stream.concat(candidates.notes().stream(), heldBack)
                .sorted(comparing(note -> note.reason() == UpgradeHeldBackNote.Reason.Pinned))
                .toList();
    }

    private boolean awaitsCatalog(ConflictExplanation explanation) {
        return !unavailable.isEmpty() && explanation.dependsOnCatalogs();
    }

    private String cause(ConflictExplanation explanation) {
        return awaitsCatalog(explanation)
                ? explanation.cause() + " The missing dependency may be in another catalog. "
                        + unavailable.stream()
                                .limit(2)
                                .map(VisibleCatalog::describeProblem)
                                .collect(joining(" "))
                : explanation.cause();
    }

    private List<ConflictExplanation> explanations(RequirementCandidates candidates) {
        return releaseSelector.objectionsOf(candidates).stream()
                .map(objection -> new ConflictExplanation(problem, objection))
                .toList();
    }

    private static Collection<ConflictExplanation> distinct(List<ConflictExplanation> explanations) {
        Map<UpgradeHeldBackNote.Reason, ConflictExplanation> byReason = new LinkedHashMap<>();
        explanations.forEach(explanation -> byReason.putIfAbsent(explanation.reason(), explanation));
        return byReason.values();
    }
}
