package dev.jolm.resolver;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.api.Subscription;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Failures of Subscriptions that name something that is not there, each with the likeliest correction. */
final class Misnomers {
    private static final int MOST_LISTED = 8;

    private Misnomers() {}

    /** Checks the catalog, the package and the channel. */
    static Optional<Outcome.Failed> in(Subscription subscription, Offers offers) {
        VisibleCatalog catalog = offers.catalog(subscription.catalog()).orElse(null);
        if (catalog == null) {
            return Optional.of(catalog(subscription, offers));
        }
        Catalog content = catalog.content();
        if (content == null) {
            return Optional.of(Failures.prevented(
                    Failures.unreadable(catalog), "Resolution goes on by itself once it can.", List.of(catalog.key())));
        }
        CatalogPackage found = content.find(subscription.spec().name()).orElse(null);
        if (found == null) {
            return Optional.of(packageName(subscription, content, offers));
        }
        String channel = subscription.spec().channel();
        return channel.isEmpty() || found.channel(channel).isPresent()
                ? Optional.empty()
                : Optional.of(channel(subscription, found));
    }

    private static Outcome.Failed catalog(Subscription subscription, Offers offers) {
        Key named = subscription.catalog();
        List<Key> visible = offers.catalogs().stream().map(VisibleCatalog::key).toList();
        String hint = Text.nearest(named.name(), visible.stream().map(Key::name).toList())
                .flatMap(name ->
                        visible.stream().filter(key -> key.name().equals(name)).findFirst())
                .map(Misnomers::didYouMean)
                .orElseGet(() -> elsewhere(subscription, offers));
        return Failures.unsatisfiable(
                "CatalogSource " + named + " does not exist, or is not visible from namespace "
                        + subscription.namespace() + ".",
                hint
                        + "Correct spec.source and spec.sourceNamespace, or create the CatalogSource in this namespace or the global one.");
    }

    private static Outcome.Failed packageName(Subscription subscription, Catalog content, Offers offers) {
        String name = subscription.spec().name();
        String elsewhere = elsewhere(subscription, offers);
        if (content.packages().isEmpty()) {
            return Failures.unsatisfiable(
                    "catalog " + subscription.catalog() + " is empty, so it has no package " + name + ".",
                    elsewhere + "Publish the package there, or correct spec.source.");
        }
        String hint = elsewhere.isEmpty() ? nearest(name, content.packages().keySet()) : elsewhere;
        return Failures.unsatisfiable(
                "catalog " + subscription.catalog() + " has no package " + name + ".",
                hint + "Correct spec.name or spec.source.");
    }

    private static Outcome.Failed channel(Subscription subscription, CatalogPackage found) {
        String channel = subscription.spec().channel();
        List<String> names = CatalogIndex.channelsInOrder(found).stream()
                .map(other -> other.name() + (other.name().equals(found.defaultChannel()) ? " (the default)" : ""))
                .toList();
        return Failures.unsatisfiable(
                "package " + found.name() + " in catalog " + subscription.catalog() + " has no channel " + channel
                        + ".",
                nearest(channel, found.channels().keySet()) + "Set spec.channel to one of: "
                        + Text.list(names, MOST_LISTED) + ".");
    }

    static Outcome.Failed startingCsv(Subscription subscription, CatalogPackage found, List<Channel> searched) {
        String starting = subscription.spec().startingCSV();
        String channel = subscription.spec().channel();
        List<String> holding = found.channels().values().stream()
                .filter(other -> other.entry(starting).isPresent())
                .map(Channel::name)
                .toList();
        List<String> names = searched.stream()
                .flatMap(other -> other.entries().stream())
                .map(Channel.Entry::name)
                .toList();
        String hint = holding.isEmpty()
                ? ofVersion(starting, found, names).map(Misnomers::didYouMean).orElseGet(() -> nearest(starting, names))
                : "It is in channel " + Text.list(holding, MOST_LISTED) + ". ";
        return Failures.unsatisfiable(
                "startingCSV " + starting + " is not in " + (channel.isEmpty() ? "any channel" : "channel " + channel)
                        + " of package " + found.name() + " in catalog " + subscription.catalog() + ".",
                hint + "Correct spec.startingCSV, or remove it to get the newest release.");
    }

    /** People often give a version where a name is due. */
    private static Optional<String> ofVersion(String text, CatalogPackage found, List<String> names) {
        return Version.tolerant(text)
                .flatMap(version -> names.stream()
                        .filter(name -> found.bundle(name)
                                .filter(bundle -> bundle.version().equals(version))
                                .isPresent())
                        .findFirst());
    }

    private static String elsewhere(Subscription subscription, Offers offers) {
        String name = subscription.spec().name();
        List<Key> holding = offers.catalogs().stream()
                .map(VisibleCatalog::key)
                .filter(key -> offers.find(key, name).isPresent())
                .toList();
        return holding.isEmpty() ? "" : "Package " + name + " is in catalog " + Text.list(holding, MOST_LISTED) + ". ";
    }

    private static String nearest(String name, Collection<String> known) {
        return Text.nearest(name, known).map(Misnomers::didYouMean).orElse("");
    }

    private static String didYouMean(Object suggestion) {
        return "Did you mean " + suggestion + "? ";
    }
}
