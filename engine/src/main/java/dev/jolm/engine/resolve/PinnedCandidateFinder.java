package dev.jolm.engine.resolve;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the candidates of a pinned requirement. */
final class PinnedCandidateFinder {
    private static final int MAX_LISTED = 12;

    private final AvailableReleases available;
    private final PackageRequirement requirement;
    private final VersionPin pin;
    private final PinnedChannel pinned;

    /**
     * If no channel is specified and no release in {@code preferred} matches the pin, a channel with a match is used.
     */
    PinnedCandidateFinder(AvailableReleases available, VersionPin pin, Channel preferred) {
        this.available = available;
        this.requirement = available.requirement();
        this.pin = pin;
        Channel channel = Stream.concat(Stream.of(preferred), available.channels().stream())
                .filter(this::hasMatch)
                .findFirst()
                .orElse(preferred);
        this.pinned = new PinnedChannel(available.found(), channel, pin, available.abandoned());
    }

    /** @param first the starting release, which is used only if it matches the pin */
    RequirementCandidates install(Optional<VisibleCatalogs.Offer> first) {
        List<VisibleCatalogs.Offer> inside = available.inside(pinned, pin);
        List<VisibleCatalogs.Offer> offers = first.filter(offer -> pin.contains(offer.version()))
                .map(List::of)
                .orElseGet(() -> available.withoutAbandoned(inside));
        if (offers.isEmpty()) {
            return RequirementCandidates.failed(
                    requirement, null, inside.isEmpty() ? noMatch() : onlyAbandoned(inside.get(0)));
        }
        return new RequirementCandidates(
                requirement,
                null,
                pinned.channel().name(),
                offers,
                newerOutside(offers.get(0).version()),
                null);
    }

    RequirementCandidates move(
            RequirementCandidates.Current installed,
            UpgradeCandidateFinder upgrades,
            RollbackCandidateFinder rollbacks) {
        InstalledRelease operator = installed.operator();
        String name = operator.name();
        Version version = operator.version();
        List<ChannelNode> ahead = pinned.ahead(name, version);
        if (ahead.isEmpty() && !pin.contains(version)) {
            return back(installed, rollbacks);
        }
        return rollbacks
                .fromUnfinished(installed, pinned.channel(), Optional.of(pin))
                .orElseGet(() -> forward(installed, ahead, upgrades));
    }

    private RequirementCandidates forward(
            RequirementCandidates.Current installed, List<ChannelNode> ahead, UpgradeCandidateFinder upgrades) {
        String name = installed.operator().name();
        Version version = installed.operator().version();
        List<ChannelNode> steps = pinned.steps(name, version);
        List<UpgradeHeldBackNote> notes = new ArrayList<>();
        Optional<ChannelNode> missed = ahead.stream()
                .filter(node -> steps.isEmpty() && !available.abandoned().contains(node.name()))
                .findFirst();
        if (missed.isPresent()) {
            String cause = missed.get().name() + " matches " + pin.describe() + ", but no upgrade path in channel "
                    + pinned.channel().name() + " leads to it from " + name
                    + (pin.contains(version) ? " without leaving the pinned range." : ".");
            if (!pin.contains(version)) {
                return RequirementCandidates.failed(
                        requirement, installed, unsatisfiable(cause + UpgradeEdgeFinder.OVERRIDE));
            }
            notes.add(UpgradeHeldBackNote.of(UpgradeHeldBackNote.Reason.HeadUnreachable, cause));
        }
        notes.addAll(newerOutside(ahead.isEmpty() ? version : ahead.get(0).version()));
        return upgrades.to(installed, pinned.channel(), steps, notes);
    }

    private RequirementCandidates back(RequirementCandidates.Current installed, RollbackCandidateFinder rollbacks) {
        List<VisibleCatalogs.Offer> inside = available.inside(pinned, pin).stream()
                .filter(offer -> offer.version().compareTo(installed.operator().version()) <= 0)
                .toList();
        List<VisibleCatalogs.Offer> older = available.withoutAbandoned(inside);
        return older.isEmpty()
                ? RequirementCandidates.failed(
                        requirement, installed, inside.isEmpty() ? noMatch() : onlyAbandoned(inside.get(0)))
                : rollbacks.to(installed, pinned.channel(), older);
    }

    private List<UpgradeHeldBackNote> newerOutside(Version reached) {
        return ChannelNode.in(available.found(), List.of(pinned.channel().head())).stream()
                .filter(head -> !pin.contains(head.version()) && head.version().compareTo(reached) > 0)
                .map(head -> UpgradeHeldBackNote.outsidePin(head.name(), head.version(), pin))
                .toList();
    }

    private boolean hasMatch(Channel channel) {
        return ChannelNode.in(available.found(), channel.entries()).stream()
                .anyMatch(node -> pin.contains(node.version()));
    }

    private GroupResolutionOutcome.Failed noMatch() {
        List<String> elsewhere = available.found().channels().values().stream()
                .filter(this::hasMatch)
                .map(Channel::name)
                .filter(name -> !name.equals(pinned.channel().name()))
                .toList();
        String lost = available
                .succeeded()
                .filter(earlier ->
                        pin.contains(earlier.version()) && earlier.image().isEmpty())
                .findFirst()
                .map(earlier ->
                        " " + earlier.name() + " was installed before, but has no bundle image to pull it from again.")
                .orElse("");
        return unsatisfiable("no release of " + available.found().name() + " in channel "
                + pinned.channel().name()
                + " of catalog " + requirement.catalog() + " matches " + pin.describe() + "."
                + (elsewhere.isEmpty()
                        ? ""
                        : " Channel " + UntrustedTextFormatter.list(elsewhere, MAX_LISTED) + " has one.")
                + lost);
    }

    private static GroupResolutionOutcome.Failed onlyAbandoned(VisibleCatalogs.Offer newest) {
        return GroupResolutionOutcome.Failed.unsatisfiable(
                        UpgradeCandidateFinder.abandonedMessage(newest.release().name()), "Or change the pin.")
                .as(GroupResolutionOutcome.Failed.PIN_UNSATISFIABLE);
    }

    private GroupResolutionOutcome.Failed unsatisfiable(String cause) {
        return GroupResolutionOutcome.Failed.unsatisfiable(
                        cause + " " + describeAvailable(available.found(), pinned.channel()),
                        "Change or remove the annotation, or choose another channel.")
                .as(GroupResolutionOutcome.Failed.PIN_UNSATISFIABLE);
    }

    static GroupResolutionOutcome.Failed malformed(InputException problem, AvailableReleases available) {
        String offered = available.found().channels().isEmpty()
                ? ""
                : describeAvailable(available.found(), available.channels().get(0));
        return GroupResolutionOutcome.Failed.prevented(problem.getMessage() + ".", offered, List.of())
                .as(GroupResolutionOutcome.Failed.INVALID_PIN);
    }

    private static String describeAvailable(CatalogPackage found, Channel channel) {
        List<Version> versions = ChannelNode.in(found, channel.entries()).stream()
                .map(ChannelNode::version)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        return "Available versions: " + UntrustedTextFormatter.list(versions, MAX_LISTED)
                + (versions.size() > MAX_LISTED ? ", down to " + versions.get(versions.size() - 1) : "") + ".";
    }
}
