package dev.jolm.engine.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.DependencySubscriptionRenderer;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.resolve.SelectedBundle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Simulates the upgrades of a namespace's Subscriptions, one round of InstallPlans at a time, assuming that each
 * selected release succeeds immediately.
 */
public final class UpgradeSimulator {
    /** Provides bundle details. The default methods use only catalog metadata and pull nothing. */
    public interface Bundles {
        Bundles FROM_CATALOGS = new Bundles() {};

        default List<ResolvedSubscriptionGroup> resolve(SubscriptionResolver resolver) {
            return resolver.resolve();
        }

        /** One for each of a group's choices, or none if they cannot be installed yet. */
        default List<ResolvedRelease> releases(ResolvedSubscriptionGroup group) {
            return group.outcome().choices().stream()
                    .map(choice -> group.release(
                            choice,
                            new BundleRef(
                                    choice.catalog().toString(),
                                    choice.bundle().packageName(),
                                    choice.bundle().name(),
                                    choice.bundle().image(),
                                    "",
                                    false)))
                    .toList();
        }

        default ObjectNode csv(SelectedBundle choice, ResolvedRelease release) {
            return csvOf(choice.bundle());
        }
    }

    /**
     * @param rounds each resolution of the namespace, with all its groups. Nothing was installed from the last one.
     * @param truncated whether the step limit ended the simulation early
     */
    public record UpgradePath(List<List<ResolvedSubscriptionGroup>> rounds, boolean truncated) {
        /** The rounds that installed something. */
        public List<List<ResolvedSubscriptionGroup>> steps() {
            return rounds.subList(0, rounds.size() - 1);
        }

        public List<ResolvedSubscriptionGroup> end() {
            return rounds.get(rounds.size() - 1);
        }
    }

    private final NamespaceResolutionScope scope;
    private final Bundles bundles;
    private final Map<String, Subscription> subscriptions = new TreeMap<>();
    private final Map<String, ClusterServiceVersion> csvs = new TreeMap<>();

    /** Starts from these Subscriptions and CSVs, which need not exist. */
    public UpgradeSimulator(
            NamespaceResolutionScope scope,
            List<Subscription> subscriptions,
            List<ClusterServiceVersion> csvs,
            Bundles bundles) {
        this.scope = scope;
        this.bundles = bundles;
        subscriptions.forEach(subscription -> this.subscriptions.put(subscription.name(), subscription));
        csvs.forEach(csv -> this.csvs.put(csv.name(), csv));
    }

    /** A CSV for a running bundle, with only the fields that resolution reads. */
    public static ObjectNode csvOf(Bundle bundle) {
        ObjectNode csv = ClusterServiceVersion.TYPE.newObject("", bundle.name());
        csv.withObject("/metadata/annotations")
                .put(Labels.PROPERTIES, CsvPropertiesAnnotation.write(bundle.properties()));
        csv.putObject("spec").put("version", bundle.version().toString());
        csv.putObject("status").put("phase", CsvPhase.Succeeded.name());
        return csv;
    }

    /** @param approved selects the groups whose InstallPlans run; the other groups are not changed */
    public UpgradePath run(Predicate<ResolvedSubscriptionGroup> approved, int maxSteps) {
        List<List<ResolvedSubscriptionGroup>> rounds = new ArrayList<>();
        while (true) {
            List<ResolvedSubscriptionGroup> groups = bundles.resolve(
                    new SubscriptionResolver(scope, List.copyOf(subscriptions.values()), List.copyOf(csvs.values())));
            rounds.add(groups);
            List<ResolvedSubscriptionGroup> due = groups.stream()
                    .filter(approved)
                    .filter(group -> !bundles.releases(group).isEmpty())
                    .toList();
            if (due.isEmpty() || rounds.size() > maxSteps) {
                return new UpgradePath(List.copyOf(rounds), !due.isEmpty());
            }
            due.forEach(this::install);
        }
    }

    private void install(ResolvedSubscriptionGroup group) {
        List<ResolvedRelease> releases = bundles.releases(group);
        for (int i = 0; i < releases.size(); i++) {
            SelectedBundle choice = group.outcome().choices().get(i);
            ResolvedRelease release = releases.get(i);
            for (ResolvedSubscription member : group.members()) {
                if (choice.requirements().contains(member.name())) {
                    Stream.concat(Stream.ofNullable(member.installed()), member.replaced().stream())
                            .forEach(old -> csvs.remove(old.name()));
                    put(member.subscription().json().deepCopy(), release);
                }
            }
            if (release.dependency()) {
                put(generatedSubscription(release, choice.catalog()), release);
            }
            ObjectNode csv = bundles.csv(choice, release);
            // A CSV that was exported from a cluster would otherwise count as a copy.
            csv.withObject("/metadata/labels").remove(Labels.COPIED_FROM);
            csv.withObject("/metadata/annotations").put(Labels.OPERATOR_NAMESPACE, scope.namespace());
            csv.withObject("/metadata").put("namespace", scope.namespace());
            csv.withObject("/spec").put("replaces", release.replaces());
            csv.putObject("status").put("phase", CsvPhase.Succeeded.name());
            csvs.put(release.name(), ClusterServiceVersion.of(csv));
        }
    }

    private ObjectNode generatedSubscription(ResolvedRelease release, ObjectKey catalog) {
        ObjectNode subscription = DependencySubscriptionRenderer.render(release, new ObjectKey(scope.namespace(), ""));
        if (catalog.namespace().isEmpty()) {
            // A local catalog is named by its path, which is not valid in a Subscription name or a bundle reference.
            subscription.withObject("/metadata").put("name", release.bundle().packageName());
            subscription.withObject("/spec").put("source", catalog.name()).put("sourceNamespace", "");
        }
        return subscription;
    }

    private void put(ObjectNode subscription, ResolvedRelease installed) {
        subscription.withObject("/status").put("currentCSV", installed.name()).put("installedCSV", installed.name());
        Subscription updated = Subscription.of(subscription);
        subscriptions.put(updated.name(), updated);
    }
}
