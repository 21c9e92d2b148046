package dev.jolm.resolver;

import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.model.InputException;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.Pin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out what a pinned Subscription could take. */
final class PinnedDemands {
    private static final int MOST_LISTED = 12;

    private final Shelf shelf;
    private final Subscription subscription;
    private final Pin pin;
    private final PinnedChannel pinned;

    /** With no channel named, another than {@code preferred} is followed if only that has something inside the pin. */
    PinnedDemands(Shelf shelf, Pin pin, Channel preferred) {
        this.shelf = shelf;
        this.subscription = shelf.subscription();
        this.pin = pin;
        Channel channel = Stream.concat(Stream.of(preferred), shelf.channels().stream())
                .filter(this::hasAnyInside)
                .findFirst()
                .orElse(preferred);
        this.pinned = new PinnedChannel(shelf.found(), channel, pin, shelf.abandoned());
    }

    /** @param first the release that {@code startingCSV} asks for, which counts only inside the pin */
    Demand install(Optional<Offers.Offer> first) {
        List<Offers.Offer> inside = shelf.inside(pinned, pin);
        List<Offers.Offer> offers = first.filter(offer -> pin.contains(offer.version()))
                .map(List::of)
                .orElseGet(() -> shelf.untried(inside));
        if (offers.isEmpty()) {
            return Demand.failed(subscription, null, inside.isEmpty() ? nothingInside() : onlyAbandoned(inside.get(0)));
        }
        return new Demand(
                subscription,
                null,
                pinned.channel().name(),
                offers,
                newerOutside(offers.get(0).version()),
                null);
    }

    Demand move(Installed.Operator installed, Upgrades upgrades, Rollbacks rollbacks) {
        Installation installation = installed.installation();
        String name = installation.csv().name();
        Version version = installation.version();
        List<Stop> ahead = pinned.ahead(name, version);
        if (ahead.isEmpty() && !pin.contains(version)) {
            return back(installed, rollbacks);
        }
        return rollbacks
                .fromUnfinished(installed, pinned.channel(), Optional.of(pin))
                .orElseGet(() -> forward(installed, ahead, upgrades));
    }

    private Demand forward(Installed.Operator installed, List<Stop> ahead, Upgrades upgrades) {
        String name = installed.installation().csv().name();
        Version version = installed.installation().version();
        List<Stop> steps = pinned.steps(name, version);
        List<Note> notes = new ArrayList<>();
        Optional<Stop> missed = ahead.stream()
                .filter(stop -> steps.isEmpty() && !shelf.abandoned().contains(stop.name()))
                .findFirst();
        if (missed.isPresent()) {
            String cause = missed.get().name() + " is inside " + pin.describe() + ", and no upgrade path of channel "
                    + pinned.channel().name() + " leads there from " + name
                    + (pin.contains(version) ? " without leaving the pin." : ".");
            if (!pin.contains(version)) {
                return Demand.failed(subscription, installed, unsatisfiable(cause));
            }
            notes.add(Failures.note(Note.Reason.HeadUnreachable, cause));
        }
        notes.addAll(newerOutside(ahead.isEmpty() ? version : ahead.get(0).version()));
        return upgrades.to(installed, pinned.channel(), steps, notes);
    }

    private Demand back(Installed.Operator installed, Rollbacks rollbacks) {
        List<Offers.Offer> inside = shelf.inside(pinned, pin).stream()
                .filter(offer ->
                        offer.version().compareTo(installed.installation().version()) <= 0)
                .toList();
        List<Offers.Offer> older = shelf.untried(inside);
        return older.isEmpty()
                ? Demand.failed(
                        subscription, installed, inside.isEmpty() ? nothingInside() : onlyAbandoned(inside.get(0)))
                : rollbacks.to(installed, pinned.channel(), older);
    }

    private List<Note> newerOutside(Version reached) {
        return Stop.in(shelf.found(), List.of(pinned.channel().head())).stream()
                .filter(head -> !pin.contains(head.version()) && head.version().compareTo(reached) > 0)
                .map(head -> Failures.outsidePin(head.name(), head.version(), pin))
                .toList();
    }

    private boolean hasAnyInside(Channel channel) {
        return Stop.in(shelf.found(), channel.entries()).stream().anyMatch(stop -> pin.contains(stop.version()));
    }

    private Outcome.Failed nothingInside() {
        List<String> elsewhere = shelf.found().channels().values().stream()
                .filter(this::hasAnyInside)
                .map(Channel::name)
                .filter(name -> !name.equals(pinned.channel().name()))
                .toList();
        String lost = shelf.succeeded()
                .filter(tenure ->
                        pin.contains(tenure.parsedVersion()) && tenure.image().isEmpty())
                .findFirst()
                .map(tenure ->
                        " " + tenure.name() + " once ran here, but has no bundle image by which to fetch it again.")
                .orElse("");
        return unsatisfiable("no release of " + shelf.found().name() + " in channel "
                + pinned.channel().name()
                + " of catalog " + subscription.catalog() + " is inside " + pin.describe() + "."
                + (elsewhere.isEmpty() ? "" : " Channel " + Text.list(elsewhere, MOST_LISTED) + " has one.") + lost);
    }

    private static Outcome.Failed onlyAbandoned(Offers.Offer newest) {
        return Failures.unsatisfiable(Upgrades.abandonment(newest.release().name()), "Or change the pin.")
                .as(Outcome.Failed.PIN_UNSATISFIABLE);
    }

    private Outcome.Failed unsatisfiable(String cause) {
        return Failures.unsatisfiable(
                        cause + " " + onOffer(shelf.found(), pinned.channel()),
                        "Change or remove the annotation, or choose another channel.")
                .as(Outcome.Failed.PIN_UNSATISFIABLE);
    }

    static Outcome.Failed malformed(InputException problem, Shelf shelf) {
        String offered = shelf.found().channels().isEmpty()
                ? ""
                : onOffer(shelf.found(), shelf.channels().get(0));
        return Failures.prevented(problem.getMessage() + ".", offered, List.of())
                .as(Outcome.Failed.INVALID_PIN);
    }

    private static String onOffer(CatalogPackage found, Channel channel) {
        List<Version> versions = Stop.in(found, channel.entries()).stream()
                .map(Stop::version)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        return "On offer: " + Text.list(versions, MOST_LISTED)
                + (versions.size() > MOST_LISTED ? ", down to " + versions.get(versions.size() - 1) : "") + ".";
    }
}
