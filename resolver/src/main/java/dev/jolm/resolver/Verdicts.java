package dev.jolm.resolver;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.jolm.model.upgrade.Pin;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the objections to a Subscription's candidates into its failure or its notes. */
final class Verdicts {
    private final Problem problem;
    private final Selection selection;
    private final List<VisibleCatalog> readable;
    private final List<VisibleCatalog> unavailable;

    Verdicts(Problem problem, Selection selection, Offers offers) {
        this.problem = problem;
        this.selection = selection;
        this.readable = offers.catalogs();
        this.unavailable = offers.unavailable();
    }

    /**
     * A failure for a Subscription whose answer cannot be known: a catalog that cannot be read might change it, or the
     * solver gave up. Settling for an older release would then be a guess. An upgrade merely stays where it is.
     */
    Optional<Outcome.Failed> undecided(Demand demand) {
        if (demand.installed() != null && !selection.isRejected(demand)) {
            return Optional.empty();
        }
        for (Explanation explanation : explanations(demand)) {
            if (explanation.isTooHard()) {
                return Optional.of(Failures.prevented(explanation.cause(), explanation.remedy(), List.of()));
            }
            if (awaitsCatalog(explanation)) {
                return Optional.of(Failures.prevented(
                        cause(explanation),
                        "Resolution goes on by itself once that catalog can be read or is removed.",
                        unavailable.stream().map(VisibleCatalog::key).toList()));
            }
        }
        return Optional.empty();
    }

    /** A new dependency stays with the catalog that it came from, so an outage must not overrule catalogs' priorities. */
    Optional<Outcome.Failed> outranked(Demand demand) {
        if (unavailable.isEmpty() || demand.failure() != null || selection.isRejected(demand)) {
            return Optional.empty();
        }
        SuccessorsFunction<Release> providers =
                release -> selection.dependencies().getOrDefault(release, List.of());
        for (Release requirer : Traverser.forGraph(providers).breadthFirst(selection.pickOf(demand))) {
            for (Release provider : providers.successors(requirer)) {
                List<VisibleCatalog> better = preferredTo(provider, requirer);
                if (!better.isEmpty()) {
                    return Optional.of(Failures.prevented(
                            requirer.name() + " would get " + provider.name() + " from catalog " + provider.home()
                                    + ", but a catalog of higher priority may offer another. "
                                    + Failures.unreadable(better.get(0)),
                            "Resolution goes on by itself once that catalog can be read or is removed.",
                            better.stream().map(VisibleCatalog::key).toList()));
                }
            }
        }
        return Optional.empty();
    }

    /** Priority does not count against what is installed, subscribed to, or in the requiring bundle's own catalog. */
    private List<VisibleCatalog> preferredTo(Release provider, Release requirer) {
        if (!provider.is(Release.Origin.CATALOG)
                || provider.home().equals(requirer.home())
                || problem.ownerOf(provider).isPresent()) {
            return List.of();
        }
        return readable.stream()
                .filter(catalog -> catalog.key().equals(provider.home()))
                .flatMap(home -> unavailable.stream().filter(other -> other.priority() > home.priority()))
                .toList();
    }

    /** An upgrade that cannot be had is a note, but a rollback that cannot is a failure. */
    Optional<Outcome.Failed> refusedRollback(Demand demand) {
        if (!demand.goesBack()
                || demand.offers().isEmpty()
                || selection.isRejected(demand)
                || !selection.pickOf(demand).is(Release.Origin.INSTALLED)) {
            return Optional.empty();
        }
        return explanations(demand).stream()
                .findFirst()
                .map(explanation -> Rollbacks.refusal(
                        selection.pickOf(demand).name(),
                        explanation.subject().name(),
                        cause(explanation),
                        explanation.remedy()));
    }

    /** For a Subscription that was rejected. */
    Outcome.Failed failure(Demand demand) {
        List<Explanation> explanations = explanations(demand);
        Explanation first = explanations.get(0);
        String causes = distinct(explanations).stream().map(Explanation::cause).collect(joining(" "));
        String cause = demand.installed() == null && demand.offers().size() > 1
                ? "none of the " + demand.offers().size() + " releases of " + demand.packageName() + " in channel "
                        + demand.channel()
                        + Pin.textOf(demand.subscription())
                                .map(pin -> " inside " + Pin.named(pin))
                                .orElse("") + " can be installed. " + causes
                : causes;
        return first.reason() == Note.Reason.InvalidRelease
                ? Failures.prevented(cause, first.remedy(), List.of())
                : Failures.unsatisfiable(cause, first.remedy());
    }

    List<Note> notes(Demand demand) {
        if (selection.isRejected(demand)) {
            return demand.notes();
        }
        Stream<Note> heldBack = distinct(explanations(demand)).stream()
                .map(explanation -> Failures.note(
                        explanation.reason(), explanation.subject() + " is held back. " + cause(explanation)));
        return Stream.concat(demand.notes().stream(), heldBack)
                .sorted(comparing(note -> note.reason() == Note.Reason.Pinned))
                .toList();
    }

    private boolean awaitsCatalog(Explanation explanation) {
        return !unavailable.isEmpty() && explanation.dependsOnCatalogs();
    }

    private String cause(Explanation explanation) {
        return awaitsCatalog(explanation)
                ? explanation.cause() + " What is missing may be in another catalog. "
                        + unavailable.stream()
                                .limit(2)
                                .map(Failures::unreadable)
                                .collect(joining(" "))
                : explanation.cause();
    }

    private List<Explanation> explanations(Demand demand) {
        return selection.objectionsOf(demand).stream()
                .map(objection -> new Explanation(problem, objection))
                .toList();
    }

    private static Collection<Explanation> distinct(List<Explanation> explanations) {
        Map<Note.Reason, Explanation> byReason = new LinkedHashMap<>();
        explanations.forEach(explanation -> byReason.putIfAbsent(explanation.reason(), explanation));
        return byReason.values();
    }
}
