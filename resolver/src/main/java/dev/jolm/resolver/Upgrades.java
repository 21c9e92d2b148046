package dev.jolm.resolver;

import dev.jolm.catalog.Channel;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.model.upgrade.Tenure;
import dev.jolm.model.upgrade.UpgradePolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes the demand of a Subscription that stays or goes forward. */
record Upgrades(Shelf shelf, boolean failForward) {
    /** @param steps best first */
    Demand to(Installed.Operator installed, Channel channel, List<Stop> steps, List<Note> known) {
        Installation installation = installed.installation();
        List<Offers.Offer> next = shelf.offered(channel, steps).stream()
                .filter(offer -> !installation.includes(offer.release().name()))
                .toList();
        List<Note> notes = new ArrayList<>();
        Offers.Offer upcoming = null;
        if (next.isEmpty()) {
            abandonedAhead(installation, channel)
                    .ifPresent(name -> notes.add(Failures.note(Note.Reason.ReleaseAbandoned, abandonment(name))));
        } else if (!installation.isReplaceable(failForward)) {
            upcoming = next.get(0);
            notes.add(awaiting(installation, upcoming.release()));
            next = List.of();
        }
        notes.addAll(known);
        return new Demand(shelf.subscription(), installed, channel.name(), next, notes, null).before(upcoming);
    }

    Optional<String> abandonedAhead(Installation installation, Channel channel) {
        return ReleaseHistory.abandoned(shelf.subscription()).stream()
                .filter(tenure -> channel.entry(tenure.name()).isPresent()
                        && !tenure.name().equals(installation.csv().name())
                        && tenure.parsedVersion().compareTo(installation.version()) >= 0)
                .map(Tenure::name)
                .findFirst();
    }

    static String abandonment(String release) {
        return release
                + " did not succeed by its deadline, and is not tried again. To try it once more, give the annotation "
                + UpgradePolicy.RETRY + " a new value.";
    }

    private static Note awaiting(Installation installation, Release next) {
        ClusterServiceVersion csv = installation.csv();
        String until = installation.replaced().isEmpty()
                ? " has succeeded."
                : " has succeeded and " + installation.replacedNames() + " is gone.";
        String wayOut = csv.isIn(CsvPhase.Failed)
                ? " To replace a failed release, set the OperatorGroup's spec.upgradeStrategy to TechPreviewUnsafeFailForward,"
                        + " or go back first by pinning an earlier one with " + UpgradePolicy.VERSION + "."
                : "";
        return Failures.note(
                Note.Reason.AwaitingInstalledRelease, next + " waits until " + csv.name() + until + wayOut);
    }
}
