package dev.jolm.manager.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.planner.plan.DependencySubscription;
import dev.jolm.planner.plan.Release;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The Subscriptions and CSVs of a namespace, as changes that are only thought of would leave them. */
final class ImaginedNamespace {
    private final Map<String, Subscription> subscriptions = new TreeMap<>();
    private final Map<String, ClusterServiceVersion> installed = new TreeMap<>();

    ImaginedNamespace(List<Subscription> subscriptions, List<ClusterServiceVersion> installed) {
        subscriptions.stream().filter(one -> !one.isDeleting()).forEach(one -> this.subscriptions.put(one.name(), one));
        installed.forEach(csv -> this.installed.put(csv.name(), csv));
    }

    List<Subscription> subscriptions() {
        return List.copyOf(subscriptions.values());
    }

    List<ClusterServiceVersion> installed() {
        return List.copyOf(installed.values());
    }

    void put(Subscription wouldBe) {
        subscriptions.merge(wouldBe.name(), wouldBe, (live, edited) -> {
            ObjectNode merged = live.json().deepCopy().set("spec", edited.json().get("spec"));
            merged.withObject("/metadata").set("annotations", Json.tree(edited.annotations()));
            return Subscription.of(merged);
        });
    }

    void removeReview(Subscription subscription) {
        subscriptions.computeIfPresent(subscription.name(), (name, one) -> {
            ObjectNode object = one.json().deepCopy();
            object.withObject("/metadata/annotations").remove(ReviewedFingerprints.ANNOTATION);
            return Subscription.of(object);
        });
    }

    void install(Release release, Manifests manifests, OperatorGroup group) {
        for (ClusterServiceVersion old = installed.remove(release.replaces()); old != null; ) {
            old = installed.remove(old.spec().replaces());
        }
        ObjectNode csv = release.csv(manifests, group);
        csv.putObject("status").put("phase", CsvPhase.Succeeded.name());
        installed.put(release.name(), ClusterServiceVersion.of(csv));
        if (release.dependency()) {
            put(Subscription.of(DependencySubscription.render(release, new Key(group.namespace(), ""))));
        }
        subscriptions.replaceAll((name, one) -> release.isFor(one) ? running(one, release) : one);
    }

    private static Subscription running(Subscription subscription, Release release) {
        ObjectNode object = subscription.json().deepCopy();
        object.withObject("/status").put("currentCSV", release.name()).put("installedCSV", release.name());
        return Subscription.of(object);
    }
}
