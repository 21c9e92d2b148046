package dev.jolm.admin.why;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** An operator: a Subscription, or a CSV that has none. */
record Subject(Key key, Optional<Subscription> subscription) {
    static List<Subject> all(List<KubeObject> subscriptions, List<KubeObject> csvs) {
        List<Subject> subscribed = subscriptions.stream()
                .map(found -> new Subject(found.key(), Optional.of(Subscription.of(found.json()))))
                .toList();
        Set<Key> claimed =
                subscribed.stream().flatMap(subject -> subject.csvs().stream()).collect(toSet());
        return Stream.concat(
                        subscribed.stream(),
                        csvs.stream()
                                .map(Resource::key)
                                .filter(csv -> !claimed.contains(csv))
                                .map(csv -> new Subject(csv, Optional.empty())))
                .sorted(comparing(Subject::key))
                .toList();
    }

    /** The release last chosen, then the one installed before it. */
    List<Key> csvs() {
        return subscription
                .map(found ->
                        Stream.of(found.status().currentCSV(), found.status().installedCSV()))
                .orElseGet(() -> Stream.of(key.name()))
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(name -> new Key(key.namespace(), name))
                .toList();
    }

    List<String> names() {
        return Stream.of(
                        Stream.of(key.name()),
                        subscription.stream().map(found -> found.spec().name()),
                        csvs().stream().map(Key::name))
                .flatMap(Function.identity())
                .toList();
    }
}
