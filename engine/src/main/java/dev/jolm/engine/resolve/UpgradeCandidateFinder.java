package dev.jolm.engine.resolve;

import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the candidates of a requirement that upgrades or keeps its release. */
record UpgradeCandidateFinder(AvailableReleases available) {
    /** The upgrades toward the head of a channel. */
    RequirementCandidates along(RequirementCandidates.Current installed, Channel channel) {
        InstalledRelease operator = installed.operator();
        var edges = new UpgradeEdgeFinder();
        List<ChannelNode> steps = edges.successors(operator, channel, available);
        boolean stranded = steps.stream().allMatch(node -> operator.includes(node.name()))
                && abandonedAhead(operator, channel).isEmpty();
        return to(
                installed,
                channel,
                steps,
                stranded
                        ? edges.whyHeadIsUnreachable(operator, channel).stream().toList()
                        : List.of());
    }

    /** @param steps best first */
    RequirementCandidates to(
            RequirementCandidates.Current installed,
            Channel channel,
            List<ChannelNode> steps,
            List<UpgradeHeldBackNote> known) {
        InstalledRelease operator = installed.operator();
        List<VisibleCatalogs.Offer> next = available.offered(channel, steps).stream()
                .filter(offer -> !operator.includes(offer.release().name()))
                .toList();
        List<UpgradeHeldBackNote> notes = new ArrayList<>();
        VisibleCatalogs.Offer upcoming = null;
        if (next.isEmpty()) {
            abandonedAhead(operator, channel)
                    .ifPresent(name -> notes.add(UpgradeHeldBackNote.of(
                            UpgradeHeldBackNote.Reason.ReleaseAbandoned, abandonedMessage(name))));
        } else if (operator.progress().state() != InstalledRelease.State.REPLACEABLE) {
            upcoming = next.get(0);
            notes.add(awaiting(operator, upcoming.release()));
            next = List.of();
        }
        notes.addAll(known);
        return new RequirementCandidates(available.requirement(), installed, channel.name(), next, notes, null)
                .before(upcoming);
    }

    private Optional<String> abandonedAhead(InstalledRelease operator, Channel channel) {
        return available.requirement().history().abandoned().stream()
                .filter(release -> channel.entry(release.name()).isPresent()
                        && !release.name().equals(operator.name())
                        && release.version().compareTo(operator.version()) >= 0)
                .map(Bundle::name)
                .findFirst();
    }

    static String abandonedMessage(String release) {
        return release
                + " did not succeed by its deadline and is not retried. To retry it, set the annotation "
                + UpgradeAnnotations.RETRY + " to a new value.";
    }

    private static UpgradeHeldBackNote awaiting(InstalledRelease operator, CandidateRelease next) {

        String until = operator.progress().replacing().isEmpty()
                ? " has succeeded."
                : " has succeeded and " + operator.describeReplaced() + " is gone.";
        String remedy = operator.progress().state() == InstalledRelease.State.FAILED
                ? " To replace a failed release, set the OperatorGroup's spec.upgradeStrategy to TechPreviewUnsafeFailForward,"
                        + " or roll back first by pinning an earlier release with " + UpgradeAnnotations.VERSION + "."
                : "";
        return UpgradeHeldBackNote.of(
                UpgradeHeldBackNote.Reason.AwaitingInstalledRelease,
                next + " waits until " + operator.name() + until + remedy);
    }
}
