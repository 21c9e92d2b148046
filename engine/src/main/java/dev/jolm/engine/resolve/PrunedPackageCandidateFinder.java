package dev.jolm.engine.resolve;

import dev.jolm.api.InputException;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the candidates of an installed release that its catalog has dropped together with its package or channel. */
final class PrunedPackageCandidateFinder {
    private PrunedPackageCandidateFinder() {}

    /**
     * A rollback from the history, or the installed release if a pin asks for it. Empty if the requirement needs the
     * catalog, or the release is still there and its channel is misnamed.
     *
     * @param missing what the catalog lacks
     */
    static Optional<RequirementCandidates> of(
            PackageRequirement requirement,
            RequirementCandidates.Current installed,
            VisibleCatalogs catalogs,
            ResolutionRequest.Target target,
            GroupResolutionOutcome.Failed missing) {
        InstalledRelease operator = installed.operator();
        Optional<CatalogPackage> listed = catalogs.find(requirement.catalog(), requirement.packageName());
        if (catalogs.catalog(requirement.catalog()).map(VisibleCatalog::content).isEmpty()
                || listed.flatMap(found -> found.bundle(operator.name())).isPresent()) {
            return Optional.empty();
        }
        Optional<VersionPin> pin;
        try {
            pin = Optional.of(requirement.versionRange())
                    .filter(text -> !text.isEmpty())
                    .map(VersionPin::parse);
        } catch (InputException malformed) {
            return Optional.empty();
        }
        var channel = new Channel(requirement.channel(), List.of(), "");
        var nothing = new CatalogPackage(
                requirement.packageName(), "", new TreeMap<>(), Map.of(), "", () -> CatalogPackage.Display.NONE);
        var history = new AvailableReleases(requirement, nothing, catalogs);
        var rollbacks = new RollbackCandidateFinder(history, target.served());
        if (pin.isPresent() && !pin.get().contains(operator.version())) {
            return Optional.of(history.withoutAbandoned(history.succeeded()
                            .filter(earlier -> pin.get().contains(earlier.version())
                                    && earlier.version().compareTo(operator.version()) < 0)
                            .sorted(Comparator.comparing(Bundle::version).reversed())
                            .map(Bundle::name)
                            .distinct()
                            .flatMap(name -> history.fromHistory(channel, name).stream())
                            .toList()))
                    .filter(offers -> !offers.isEmpty())
                    .map(offers -> rollbacks.to(installed, channel, offers));
        }
        UpgradeHeldBackNote note = UpgradeHeldBackNote.of(UpgradeHeldBackNote.Reason.NotInCatalog, missing.message());
        return rollbacks
                .fromUnfinished(installed, channel, pin)
                .or(() -> pin.map(met -> new RequirementCandidates(
                        requirement, installed, channel.name(), List.of(), List.of(note), null)));
    }
}
