package dev.jolm.engine.resolve;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the candidates of a requirement from its channel, its pin and its installed release. */
final class CandidateFinder {
    private final PackageRequirement requirement;
    private final AvailableReleases available;
    private final Optional<VersionPin> pin;

    private CandidateFinder(AvailableReleases available, Optional<VersionPin> pin) {
        this.requirement = available.requirement();
        this.available = available;
        this.pin = pin;
    }

    static RequirementCandidates of(
            PackageRequirement requirement,
            RequirementCandidates.@Nullable Current installed,
            VisibleCatalogs catalogs,
            ResolutionRequest.Target target) {
        Optional<GroupResolutionOutcome.Failed> missing =
                requirement.rejection().or(() -> ResolutionNotFoundDiagnostics.check(requirement, catalogs));
        if (missing.isPresent()) {
            return Optional.ofNullable(installed)
                    .filter(any -> requirement.rejection().isEmpty())
                    .flatMap(current ->
                            PrunedPackageCandidateFinder.of(requirement, current, catalogs, target, missing.get()))
                    .orElseGet(() -> RequirementCandidates.failed(requirement, installed, missing.get()));
        }
        CatalogPackage found =
                catalogs.find(requirement.catalog(), requirement.packageName()).orElseThrow();
        var available = new AvailableReleases(requirement, found, catalogs);
        CandidateFinder finder;
        try {
            finder = new CandidateFinder(
                    available,
                    Optional.of(requirement.versionRange())
                            .filter(text -> !text.isEmpty())
                            .map(VersionPin::parse));
        } catch (InputException e) {
            return RequirementCandidates.failed(requirement, installed, PinnedCandidateFinder.malformed(e, available));
        }
        try {
            return installed == null ? finder.install() : finder.moveAroundUninstallable(installed, target);
        } catch (InputException e) {
            String cause =
                    "In package " + found.name() + " of catalog " + requirement.catalog() + ", " + e.getMessage() + ".";
            String remedy = "The catalog's author must fix this; until then, use another channel or catalog.";
            return RequirementCandidates.failed(
                    requirement, installed, GroupResolutionOutcome.Failed.prevented(cause, remedy, List.of()));
        }
    }

    private RequirementCandidates install() {
        Optional<VisibleCatalogs.Offer> first = requirement.startingRelease().isEmpty() ? Optional.empty() : starting();
        if (first.isEmpty() && !requirement.startingRelease().isEmpty()) {
            return RequirementCandidates.failed(
                    requirement,
                    null,
                    ResolutionNotFoundDiagnostics.startingCsv(requirement, available.found(), available.channels()));
        }
        Channel channel = available.channels().get(0);
        if (pin.isPresent()) {
            return new PinnedCandidateFinder(available, pin.get(), channel).install(first);
        }
        List<VisibleCatalogs.Offer> all = first.map(List::of)
                .orElseGet(() -> available.withoutAbandoned(
                        available.offered(channel, ChannelNode.in(available.found(), channel.chain()))));
        if (all.isEmpty()) {
            throw new InputException("channel " + channel.name() + " has no bundle that can be installed");
        }
        return new RequirementCandidates(requirement, null, all.get(0).listing().channel(), all, List.of(), null);
    }

    /** A deleted release is reinstalled at the same version, because the starting release would be a downgrade. */
    private Optional<VisibleCatalogs.Offer> starting() {
        Optional<VisibleCatalogs.Offer> start = available.named(requirement.startingRelease());
        return available
                .named(requirement.history().lastInstalled())
                .filter(last -> !available.abandoned().contains(last.release().name()))
                .filter(last -> start.isEmpty() || start.get().version().compareTo(last.version()) < 0)
                .or(() -> start);
    }

    /** While nothing leads on from an uninstallable release it stays the candidate, so that its InstallPlan says why. */
    private RequirementCandidates moveAroundUninstallable(
            RequirementCandidates.Current installed, ResolutionRequest.Target target) {
        if (!requirement.shortcuts().uninstallable().isEmpty()) {
            RequirementCandidates around =
                    new CandidateFinder(available.withoutUninstallable(), pin).move(installed, target);
            if (!around.offers().isEmpty() && !around.needsRollback()) {
                return around;
            }
        }
        return move(installed, target);
    }

    /** The edge that the requirement adds, unless it leads out of the pin or past it. */
    private Optional<RequirementCandidates> alongAddedEdge(
            RequirementCandidates.Current installed, Channel followed, UpgradeCandidateFinder upgrades) {
        Version version = installed.operator().version();
        AddedUpgradeEdge edge = requirement
                .shortcuts()
                .edge()
                .filter(added -> added.startsAt(version) && pin.stream().allMatch(wanted -> leadsInto(wanted, added)))
                .orElse(null);
        if (edge == null) {
            return Optional.empty();
        }
        for (Channel channel : Stream.concat(Stream.of(followed), available.channels().stream())
                .toList()) {
            List<ChannelNode> ends = ChannelNode.in(available.found(), channel.entries()).stream()
                    .filter(node -> edge.endsAt(node.version()))
                    .toList();
            if (!ends.isEmpty()) {
                List<ChannelNode> usable = ends.stream()
                        .filter(node -> !available.abandoned().contains(node.name()))
                        .toList();
                return usable.isEmpty()
                        ? Optional.empty()
                        : Optional.of(upgrades.to(installed, channel, usable, List.of()));
            }
        }
        return Optional.of(RequirementCandidates.failed(
                requirement,
                installed,
                GroupResolutionOutcome.Failed.prevented(
                        AddedUpgradeEdge.ANNOTATION + " leads to version " + edge.to() + ", which channel "
                                + followed.name() + " of package " + requirement.packageName() + " does not have.",
                        "Change or remove the annotation, or choose another channel.",
                        List.of())));
    }

    private boolean leadsInto(VersionPin wanted, AddedUpgradeEdge edge) {
        return wanted.contains(edge.to())
                || (!wanted.contains(edge.from())
                        && available.found().bundles().values().stream()
                                .map(Bundle::version)
                                .anyMatch(later -> later.compareTo(edge.to()) > 0 && wanted.contains(later)));
    }

    private RequirementCandidates move(RequirementCandidates.Current installed, ResolutionRequest.Target target) {
        Channel channel = followedFrom(installed.operator());
        var upgrades = new UpgradeCandidateFinder(available);
        var rollbacks = new RollbackCandidateFinder(available, target.served());
        return alongAddedEdge(installed, channel, upgrades)
                .map(forced -> rollbacks.fromUnfinished(installed, channel, pin).orElse(forced))
                .or(() -> pin.map(found ->
                        new PinnedCandidateFinder(available, found, channel).move(installed, upgrades, rollbacks)))
                .or(() -> rollbacks.fromUnfinished(installed, channel, pin))
                .orElseGet(() -> upgrades.along(installed, channel));
    }

    /**
     * If no channel is specified, a non-default channel is followed only if the default channel does not know the
     * release.
     */
    private Channel followedFrom(InstalledRelease installed) {
        Channel first = available.channels().get(0);
        if (first.entry(installed.name()).isPresent()
                || !new UpgradeEdgeFinder()
                        .successors(installed, first, available)
                        .isEmpty()) {
            return first;
        }
        return available.channels().stream()
                .filter(channel -> channel.entry(installed.name()).isPresent())
                .findFirst()
                .orElse(first);
    }
}
