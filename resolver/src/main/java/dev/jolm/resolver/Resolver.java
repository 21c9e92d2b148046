package dev.jolm.resolver;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.jolm.model.Labels;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.DuplicateSubscriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses what to install in one namespace. Equal requests get equal answers, and any thread may ask. */
public final class Resolver {

    private final Offers offers;
    private final Problem problem;
    private final Selection selection;
    private final Verdicts verdicts;

    private Resolver(List<Demand> demands, Installed installed, Offers offers) {
        this.offers = offers;
        this.problem = new Problem(demands, installed.releases(), offers);
        this.selection = new Selection(problem);
        this.verdicts = new Verdicts(problem, selection, offers);
    }

    public static Resolution resolve(Request request) {
        Offers offers = new Offers(request);
        Installed installed = new Installed(request, offers);
        var faults = new SubscriptionFaults(request.subscriptions(), offers);
        List<Resolution.Group> groups = new ArrayList<>();
        List<Demand> demands = new ArrayList<>();
        // Generated Subscriptions choose last, as the requirements did that they stand for.
        for (Subscription subscription : request.subscriptions().stream()
                .sorted(comparing((Subscription one) ->
                                one.annotation(Labels.GENERATED_BY).isPresent())
                        .thenComparing(Subscription::name))
                .toList()) {
            Installed.Operator operator = installed.of(subscription);
            DuplicateSubscriptions.successor(subscription, request.subscriptions())
                    .ifPresentOrElse(
                            successor -> groups.add(superseded(subscription, operator, successor)),
                            () -> demands.add(faults.of(subscription, operator != null)
                                    .map(fault -> Demand.failed(subscription, operator, fault))
                                    .orElseGet(() -> Demands.of(subscription, operator, offers, request))));
        }
        // A rollback chooses first, or an upgrade of another could take its way.
        demands.sort(comparing(demand -> !demand.goesBack()));
        groups.addAll(RepairsFirst.groups(demands, some -> solve(some, installed, offers)));
        groups.sort(comparing(group -> group.members().get(0).name()));
        return new Resolution(List.copyOf(groups));
    }

    private static List<Resolution.Group> solve(List<Demand> given, Installed installed, Offers offers) {
        List<Demand> demands = new ArrayList<>(given);
        Resolver attempt;
        do {
            attempt = new Resolver(List.copyOf(demands), installed, offers);
        } while (attempt.withdrawUndecided(demands));
        return attempt.groups();
    }

    private static Resolution.Group superseded(
            Subscription generated, Installed.@Nullable Operator operator, Subscription successor) {
        return new Resolution.Group(
                List.of(Standing.unresolved(
                        generated,
                        operator == null ? null : operator.installation().csv())),
                SubscriptionFaults.superseded(generated, successor));
    }

    /** Nothing may build on a Subscription whose answer is not known, so the rest is solved again without it. */
    private boolean withdrawUndecided(List<Demand> demands) {
        boolean any = false;
        for (int i = 0; i < demands.size(); i++) {
            Demand demand = demands.get(i);
            Optional<Outcome.Failed> failure = verdicts.undecided(demand)
                    .or(() -> verdicts.outranked(demand))
                    .or(() -> verdicts.refusedRollback(demand));
            if (failure.isPresent()) {
                demands.set(i, demand.failing(failure.get()));
                any = true;
            }
        }
        return any;
    }

    private List<Resolution.Group> groups() {
        List<Resolution.Group> groups = new ArrayList<>();
        List<Demand> admitted = new ArrayList<>();
        for (Demand demand : problem.demands()) {
            Outcome.Failed failure = selection.isRejected(demand) ? verdicts.failure(demand) : demand.failure();
            if (failure == null) {
                admitted.add(demand);
            } else {
                groups.add(group(List.of(demand), failure));
            }
        }
        for (Grouping.Part part : new Grouping(problem, selection, admitted).parts()) {
            groups.add(group(part.demands(), outcome(part)));
        }
        return groups;
    }

    /** Choices come before waiting: the upgrade that is under way may itself be waiting for one of them. */
    private static Outcome outcome(Grouping.Part part) {
        String underWay = part.demands().stream()
                .flatMap(demand -> Stream.ofNullable(demand.installed()))
                .map(Installed.Operator::installation)
                .filter(installation -> !installation.replaced().isEmpty())
                .map(installation -> installation.csv().name() + " is replacing " + installation.replacedNames() + ".")
                .distinct()
                .collect(joining(" "));
        return part.choices().isEmpty() && !underWay.isEmpty()
                ? new Outcome.Waiting(underWay)
                : new Outcome.Solved(part.choices());
    }

    private Resolution.Group group(List<Demand> demands, Outcome outcome) {
        return new Resolution.Group(
                demands.stream()
                        .map(this::standing)
                        .sorted(comparing(Standing::name))
                        .toList(),
                outcome);
    }

    private Standing standing(Demand demand) {
        Installed.Operator installed = demand.installed();
        return new Standing(
                demand.subscription(),
                installed == null ? null : installed.installation().csv(),
                verdicts.notes(demand),
                Deprecations.of(demand, offers),
                installed == null ? List.of() : installed.installation().replaced(),
                demand.goesBack(),
                demand.current().filter(selection::lacksDependency).isPresent(),
                upcoming(demand));
    }

    private static @Nullable Choice upcoming(Demand demand) {
        Offers.Offer next = demand.upcoming();
        if (next == null) {
            return null;
        }
        CatalogIndex.Listing listing = next.listing();
        return new Choice(
                next.release().home(),
                listing.channel(),
                listing.entry(),
                listing.bundle(),
                demand.current().orElseThrow().name(),
                List.of(demand.name()),
                false);
    }
}
