package dev.jolm.client.troubleshoot;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** An operator: a Subscription, or a CSV that has none. */
record OperatorToTroubleshoot(ObjectKey key, Optional<Subscription> subscription) {
    static List<OperatorToTroubleshoot> all(List<KubeObject> subscriptions, List<KubeObject> csvs) {
        List<OperatorToTroubleshoot> subscribed = subscriptions.stream()
                .map(found -> new OperatorToTroubleshoot(found.key(), Optional.of(Subscription.of(found.json()))))
                .toList();
        Set<ObjectKey> claimed = subscribed.stream()
                .flatMap(operator -> operator.csvs().stream())
                .collect(toSet());
        return Stream.concat(
                        subscribed.stream(),
                        csvs.stream()
                                .map(Resource::key)
                                .filter(csv -> !claimed.contains(csv))
                                .map(csv -> new OperatorToTroubleshoot(csv, Optional.empty())))
                .sorted(comparing(OperatorToTroubleshoot::key))
                .toList();
    }

    /** The current CSV, then the previously installed one. */
    List<ObjectKey> csvs() {
        return subscription
                .map(found ->
                        Stream.of(found.status().currentCSV(), found.status().installedCSV()))
                .orElseGet(() -> Stream.of(key.name()))
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(name -> new ObjectKey(key.namespace(), name))
                .toList();
    }

    List<String> names() {
        return Stream.of(
                        Stream.of(key.name()),
                        subscription.stream().map(found -> found.spec().name()),
                        csvs().stream().map(ObjectKey::name))
                .flatMap(Function.identity())
                .toList();
    }
}
