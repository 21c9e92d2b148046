package dev.jolm.engine.subscription;

import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.AnnotationTypoDetector;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Rejects ambiguous Subscriptions, because a wrong guess cannot be undone once it is installed. */
record SubscriptionAmbiguityValidator(List<Subscription> all, List<VisibleCatalog> catalogs) {
    /** Subscriptions for the same package share a release, so an error in one blocks them all. */
    Optional<GroupResolutionOutcome.Failed> check(Subscription subscription, boolean installed) {
        List<Subscription> peers = DuplicateSubscriptionPolicy.inEffect(subscription, all);
        return unknownKeys(subscription, "")
                .or(() -> peers.stream()
                        .flatMap(
                                peer -> unknownKeys(
                                        peer,
                                        "Subscription " + peer.name() + " is for the same package and is invalid. ")
                                        .stream())
                        .findFirst())
                .or(() -> conflict(peers, installed));
    }

    static GroupResolutionOutcome.Failed superseded(Subscription generated, Subscription successor) {
        return GroupResolutionOutcome.Failed.prevented(
                        "Subscription " + successor.name() + " has taken over package "
                                + generated.spec().name() + " from this generated one.",
                        "This one has no effect, and can be deleted.",
                        List.of())
                .as(GroupResolutionOutcome.Failed.SUPERSEDED);
    }

    private static Optional<GroupResolutionOutcome.Failed> unknownKeys(Subscription subscription, String preface) {
        return Optional.of(AnnotationTypoDetector.of(subscription))
                .filter(typos -> !typos.isEmpty())
                .map(typos -> GroupResolutionOutcome.Failed.prevented(
                                preface + String.join(" ", typos),
                                "Fix or remove it. Until then "
                                        + subscription.spec().name() + " is neither installed nor upgraded.",
                                List.of())
                        .as(GroupResolutionOutcome.Failed.UNKNOWN_ANNOTATION));
    }

    private Optional<GroupResolutionOutcome.Failed> conflict(List<Subscription> peers, boolean installed) {
        if (peers.size() < 2) {
            return Optional.empty();
        }
        // A Subscription that names a missing catalog or channel reports that itself, and cannot select a different
        // release.
        Stream<Subscription> resolvable = peers.stream().filter(peer -> !hasMissingReference(peer));
        List<String> differing = Stream.concat(
                        differing(resolvable.map(this::origin).toList()),
                        differing(peers.stream()
                                .map(peer -> settings(peer, installed))
                                .toList()))
                .toList();
        if (differing.isEmpty()) {
            return Optional.empty();
        }
        List<String> names = peers.stream().map(Subscription::name).sorted().toList();
        return Optional.of(GroupResolutionOutcome.Failed.unsatisfiable(
                        "Subscriptions " + UntrustedTextFormatter.list(names, 5) + " are for the same package "
                                + peers.get(0).spec().name() + ", and differ in " + String.join(", ", differing) + ".",
                        "Delete all but one, or make them match. Until then the operator is not changed.")
                .as(GroupResolutionOutcome.Failed.CONFLICTING_SUBSCRIPTIONS));
    }

    private boolean hasMissingReference(Subscription subscription) {
        Subscription.Spec spec = subscription.spec();
        return catalogOf(subscription, catalogs)
                .filter(catalog -> catalog.content() == null
                        || catalog.find(spec.name())
                                .filter(found -> spec.channel().isEmpty()
                                        || found.channel(spec.channel()).isPresent())
                                .isPresent())
                .isEmpty();
    }

    static Optional<VisibleCatalog> catalogOf(Subscription subscription, List<VisibleCatalog> catalogs) {
        return catalogs.stream()
                .filter(catalog -> catalog.key().equals(subscription.catalog()))
                .findFirst();
    }

    private static Stream<String> differing(List<Map<String, String>> all) {
        return all.stream()
                .limit(1)
                .flatMap(first -> first.keySet().stream())
                .filter(field ->
                        all.stream().map(one -> one.get(field)).distinct().count() > 1);
    }

    private Map<String, String> origin(Subscription subscription) {
        Subscription.Spec spec = subscription.spec();
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("spec.source", spec.source());
        settings.put("spec.sourceNamespace", spec.sourceNamespace());
        settings.put(
                "spec.channel",
                spec.channel().isEmpty()
                        ? catalogOf(subscription, catalogs)
                                .flatMap(catalog -> catalog.find(spec.name()))
                                .map(CatalogPackage::defaultChannel)
                                .orElse("")
                        : spec.channel());
        return settings;
    }

    private static Map<String, String> settings(Subscription subscription, boolean installed) {
        Subscription.Spec spec = subscription.spec();
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("spec.startingCSV", installed ? "" : spec.startingCSV());
        settings.put("spec.installPlanApproval", Boolean.toString(subscription.needsApproval()));
        settings.put("spec.config", spec.config() == null ? "{}" : Json.canonical(Json.tree(spec.config())));
        DuplicateSubscriptionPolicy.POLICY_KEYS.forEach(
                key -> settings.put(key, subscription.annotation(key).orElse("").strip()));
        return settings;
    }
}
