package dev.jolm.resolver;

import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Subscription with the releases that it could take in one step.
 *
 * @param channel the one that it follows; empty if there is none
 * @param offers best first
 * @param failure why it takes no part in solving
 * @param goesBack whether it is to be rolled back, so that staying as it is counts as a failure
 * @param upcoming its best step, if that must wait for the installed release
 */
record Demand(
        Subscription subscription,
        Installed.@Nullable Operator installed,
        String channel,
        List<Offers.Offer> offers,
        List<Note> notes,
        Outcome.@Nullable Failed failure,
        boolean goesBack,
        Offers.@Nullable Offer upcoming) {

    Demand(
            Subscription subscription,
            Installed.@Nullable Operator installed,
            String channel,
            List<Offers.Offer> offers,
            List<Note> notes,
            Outcome.@Nullable Failed failure) {
        this(subscription, installed, channel, offers, notes, failure, false, null);
    }

    static Demand failed(Subscription subscription, Installed.@Nullable Operator installed, Outcome.Failed failure) {
        return new Demand(subscription, installed, "", List.of(), List.of(), failure);
    }

    Demand goingBack() {
        return new Demand(subscription, installed, channel, offers, notes, failure, true, null);
    }

    Demand before(Offers.@Nullable Offer next) {
        return new Demand(subscription, installed, channel, offers, notes, failure, goesBack, next);
    }

    /** Without its upgrades, for the reason given. */
    Demand staying(Note why) {
        List<Note> all = Stream.concat(Stream.of(why), notes.stream()).toList();
        return new Demand(subscription, installed, channel, List.of(), all, failure, goesBack, upcoming);
    }

    Demand failing(Outcome.Failed why) {
        return new Demand(subscription, installed, "", List.of(), List.of(), why, goesBack, null);
    }

    String name() {
        return subscription.name();
    }

    String packageName() {
        return subscription.spec().name();
    }

    Optional<Release> current() {
        return Optional.ofNullable(installed).map(Installed.Operator::release);
    }

    /** Best first; staying as it is comes last. */
    List<Release> candidates() {
        return Stream.concat(offers.stream().map(Offers.Offer::release), current().stream())
                .toList();
    }
}
