package dev.jolm.resolver;

import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.model.InputException;
import dev.jolm.model.Version;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what a Subscription could take, from its channel and what it has installed. */
final class Demands {
    private final Subscription subscription;
    private final CatalogPackage found;
    private final Offers offers;

    private Demands(Subscription subscription, CatalogPackage found, Offers offers) {
        this.subscription = subscription;
        this.found = found;
        this.offers = offers;
    }

    static Demand of(
            Subscription subscription, Installed.@Nullable Operator installed, Offers offers, boolean failForward) {
        Optional<Outcome.Failed> missing = Misnomers.in(subscription, offers);
        if (missing.isPresent()) {
            return Demand.failed(subscription, installed, missing.get());
        }
        CatalogPackage found =
                offers.find(subscription.catalog(), subscription.spec().name()).orElseThrow();
        Demands demands = new Demands(subscription, found, offers);
        try {
            return installed == null ? demands.install() : demands.upgrade(installed, failForward);
        } catch (InputException e) {
            String cause = "In package " + found.name() + " of catalog " + subscription.catalog() + ", "
                    + e.getMessage() + ".";
            String remedy = "The catalog's author has to correct this; until then, use another channel or catalog.";
            return Demand.failed(subscription, installed, Failures.prevented(cause, remedy, List.of()));
        }
    }

    private Demand install() {
        String starting = subscription.spec().startingCSV();
        if (starting.isEmpty()) {
            Channel channel = followed();
            List<Offers.Offer> all = offered(channel, channel.chain());
            if (all.isEmpty()) {
                throw new InputException("channel " + channel.name() + " has no bundle that can be installed");
            }
            return new Demand(subscription, null, channel.name(), all, List.of(), null);
        }
        Optional<Offers.Offer> start = named(starting);
        // A deleted CSV comes back as it was: going back to startingCSV would be a downgrade.
        Optional<Offers.Offer> resumed = named(subscription.status().installedCSV())
                .filter(last -> start.isEmpty() || version(start.get()).compareTo(version(last)) < 0);
        return resumed.or(() -> start)
                .map(offer ->
                        new Demand(subscription, null, offer.listing().channel(), List.of(offer), List.of(), null))
                .orElseGet(
                        () -> Demand.failed(subscription, null, Misnomers.startingCsv(subscription, found, allowed())));
    }

    private Demand upgrade(Installed.Operator installed, boolean failForward) {
        Installation installation = installed.installation();
        UpgradeEdges edges = new UpgradeEdges(followedFrom(installation.csv()), installation.csv());
        List<Offers.Offer> next = offered(edges.channel(), edges.successors()).stream()
                .filter(offer -> !installation.includes(offer.release().name()))
                .toList();
        List<Note> notes = List.of();
        if (next.isEmpty()) {
            notes = edges.whyHeadIsUnreachable().stream().toList();
        } else if (!installation.isReplaceable(failForward)) {
            notes = List.of(awaiting(installation, next.get(0).release()));
            next = List.of();
        }
        return new Demand(subscription, installed, edges.channel().name(), next, notes, null);
    }

    private static Note awaiting(Installation installation, Release next) {
        ClusterServiceVersion csv = installation.csv();
        String until = installation.replaced().isEmpty()
                ? " has succeeded."
                : " has succeeded and " + installation.replacedNames() + " is gone.";
        String wayOut = csv.isIn(CsvPhase.Failed)
                ? " To replace a failed release, set the OperatorGroup's spec.upgradeStrategy to TechPreviewUnsafeFailForward."
                : "";
        return Failures.note(
                Note.Reason.AwaitingInstalledRelease, next + " waits until " + csv.name() + until + wayOut);
    }

    /** With no channel named, another than the default is followed only by a release that the default does not know. */
    private Channel followedFrom(ClusterServiceVersion csv) {
        Channel first = followed();
        if (first.entry(csv.name()).isPresent()
                || !new UpgradeEdges(first, csv).successors().isEmpty()) {
            return first;
        }
        return allowed().stream()
                .filter(channel -> channel.entry(csv.name()).isPresent())
                .findFirst()
                .orElse(first);
    }

    private Channel followed() {
        return allowed().stream().findFirst().orElseThrow(() -> new InputException("there is no channel"));
    }

    private List<Channel> allowed() {
        String named = subscription.spec().channel();
        return named.isEmpty()
                ? CatalogIndex.channelsInOrder(found)
                : found.channel(named).stream().toList();
    }

    private Optional<Offers.Offer> named(String bundleName) {
        return allowed().stream()
                .flatMap(channel ->
                        offered(channel, channel.entry(bundleName).stream().toList()).stream())
                .findFirst();
    }

    private List<Offers.Offer> offered(Channel channel, List<Channel.Entry> entries) {
        return entries.stream()
                .flatMap(entry -> CatalogIndex.Listing.of(found, channel, entry).stream())
                .map(listing -> offers.offer(subscription.catalog(), listing))
                .toList();
    }

    private static Version version(Offers.Offer offer) {
        return offer.listing().bundle().version();
    }
}
