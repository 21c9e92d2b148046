package dev.jolm.engine.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A namespace in a test, with the catalogs that it sees. Subscriptions are named for their package. */
final class Scene {
    static final String NAMESPACE = "team";
    static final ObjectKey MAIN = new ObjectKey("olm", "main");

    final Map<ObjectKey, VisibleCatalog> catalogs = new LinkedHashMap<>();
    final Map<String, ObjectNode> subscriptions = new LinkedHashMap<>();
    final Map<String, ObjectNode> csvs = new LinkedHashMap<>();
    final Map<BundleId, BundleClusterRequirements> learnt = new HashMap<>();
    private final List<ClusterServiceVersion> serving = new ArrayList<>();
    private final List<ClusterServiceVersion> served = new ArrayList<>();
    final Set<BundleId> uninstallable = new HashSet<>();
    Version kubeVersion;
    Set<InstallMode> installModes = Set.of();
    boolean failForward;

    Scene offer(Spec... releases) {
        return offer(MAIN, 0, releases);
    }

    Scene offer(ObjectKey catalog, int priority, Spec... releases) {
        catalogs.put(catalog, VisibleCatalog.of(catalog, priority, Spec.catalog(List.of(releases))));
        return this;
    }

    Scene unreadable(ObjectKey catalog) {
        catalogs.put(catalog, VisibleCatalog.unavailable(catalog, 0, "connection refused"));
        return this;
    }

    /** @param fields pairs of a path and a value, such as {@code "spec/channel", "fast"} */
    Scene subscribe(String name, String... fields) {
        ObjectNode json = Json.object();
        json.withObject("/metadata").put("name", name).put("namespace", NAMESPACE);
        json.withObject("/spec")
                .put("name", name)
                .put("channel", "stable")
                .put("source", MAIN.name())
                .put("sourceNamespace", MAIN.namespace());
        subscriptions.put(name, set(json, fields));
        return this;
    }

    /** A CSV that no Subscription names. */
    Scene csv(Spec release, String... fields) {
        csvs.put(release.name, set(release.csv(NAMESPACE), fields));
        return this;
    }

    /** A CSV that has succeeded, and its Subscription. */
    Scene running(Spec release, String... subscriptionFields) {
        subscribe(release.packageName, subscriptionFields);
        set(subscriptions.get(release.packageName), "status/installedCSV", release.name);
        return csv(release);
    }

    Scene phase(String csv, CsvPhase phase) {
        set(csvs.get(csv), "status/phase", phase.name());
        return this;
    }

    Scene neverSucceeded(String csv) {
        csvs.get(csv).putObject("status").put("phase", "Failed");
        return this;
    }

    Scene pin(String subscription, String pin) {
        return annotate(subscription, UpgradeAnnotations.VERSION, pin);
    }

    Scene annotate(String subscription, String key, String value) {
        subscriptions.get(subscription).withObject("/metadata/annotations").put(key, value);
        return this;
    }

    Scene history(String subscription, ReleaseHistoryEntry... newestFirst) {
        subscriptions
                .get(subscription)
                .withObject("/status")
                .putArray("conditions")
                .add(Json.tree(
                        new ReleaseHistory(List.of(newestFirst)).condition().orElseThrow()));
        return this;
    }

    Scene serves(Spec release) {
        served.add(ClusterServiceVersion.of(release.csv("elsewhere")));
        return this;
    }

    Scene servedBy(Spec release) {
        serving.add(ClusterServiceVersion.of(release.csv("operators")));
        return this;
    }

    private static ObjectNode set(ObjectNode json, String... fields) {
        for (int i = 0; i < fields.length; i += 2) {
            JsonPointer path = JsonPointer.compile("/" + fields[i]);
            json.withObject(path.head()).put(path.last().getMatchingProperty(), fields[i + 1]);
        }
        return json;
    }

    NamespaceResolutionScope scope() {
        return new NamespaceResolutionScope(
                NAMESPACE,
                List.copyOf(catalogs.values()),
                kubeVersion,
                installModes,
                failForward,
                serving,
                served,
                Instant.EPOCH);
    }

    List<Subscription> subscriptionList() {
        return subscriptions.values().stream().map(Subscription::of).toList();
    }

    List<ClusterServiceVersion> csvList() {
        return csvs.values().stream().map(ClusterServiceVersion::of).toList();
    }

    List<ResolvedSubscriptionGroup> resolve() {
        return new SubscriptionResolver(scope(), subscriptionList(), csvList()).resolve(learnt, uninstallable);
    }

    static ResolvedSubscriptionGroup groupOf(List<ResolvedSubscriptionGroup> groups, String subscription) {
        return groups.stream()
                .filter(group -> group.includes(subscription))
                .findFirst()
                .orElseThrow();
    }

    static ResolvedSubscription resolved(List<ResolvedSubscriptionGroup> groups, String subscription) {
        return groupOf(groups, subscription).members().stream()
                .filter(member -> member.name().equals(subscription))
                .findFirst()
                .orElseThrow();
    }

    ResolvedSubscription resolved(String subscription) {
        return resolved(resolve(), subscription);
    }

    GroupResolutionOutcome outcome(String subscription) {
        return groupOf(resolve(), subscription).outcome();
    }

    List<SelectedBundle> choices(String subscription) {
        GroupResolutionOutcome outcome = outcome(subscription);
        assertThat(outcome).isInstanceOf(GroupResolutionOutcome.Solved.class);
        return ((GroupResolutionOutcome.Solved) outcome).choices();
    }

    /** What the group of this Subscription installs, in order. */
    List<String> installs(String subscription) {
        return choices(subscription).stream()
                .map(choice -> choice.bundle().name())
                .toList();
    }

    String unsatisfiable(String subscription) {
        return failure(subscription, GroupResolutionOutcome.Reason.ConstraintsNotSatisfiable)
                .message();
    }

    GroupResolutionOutcome.Failed prevented(String subscription) {
        return failure(subscription, GroupResolutionOutcome.Reason.ErrorPreventedResolution);
    }

    private GroupResolutionOutcome.Failed failure(String subscription, GroupResolutionOutcome.Reason reason) {
        GroupResolutionOutcome outcome = outcome(subscription);
        assertThat(outcome).isInstanceOf(GroupResolutionOutcome.Failed.class);
        assertThat(((GroupResolutionOutcome.Failed) outcome).reason())
                .as("%s", outcome)
                .isEqualTo(reason);
        return (GroupResolutionOutcome.Failed) outcome;
    }

    List<UpgradeHeldBackNote> notes(String subscription) {
        return resolved(subscription).notes();
    }

    /** The message of the only note. */
    String note(String subscription, UpgradeHeldBackNote.Reason reason) {
        List<UpgradeHeldBackNote> notes = notes(subscription);
        assertThat(notes)
                .extracting(UpgradeHeldBackNote::reason)
                .as("%s", notes)
                .containsExactly(reason);
        return notes.get(0).message();
    }

    String installedCsv(String subscription) {
        ClusterServiceVersion csv = resolved(subscription).installed();
        return csv == null ? "" : csv.name();
    }

    List<List<String>> groups() {
        return resolve().stream()
                .map(group ->
                        group.members().stream().map(ResolvedSubscription::name).toList())
                .toList();
    }
}
