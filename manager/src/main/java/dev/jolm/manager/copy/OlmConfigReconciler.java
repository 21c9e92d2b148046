package dev.jolm.manager.copy;

import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.OlmConfig;
import dev.jolm.planner.group.CopyRules;
import dev.jolm.planner.group.Targets;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reports on the OLMConfig whether the copies of all-namespace operators are as it asks. */
final class OlmConfigReconciler implements Reconciler {
    private static final String TYPE = "DisabledCopiedCSVs";
    private static final String ENABLED = "CopiedCSVsEnabled";
    private static final String DISABLED = "CopiedCSVsDisabled";

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Kube kube;
    private final Writer writer;
    private final Events events;
    private final Clock clock;
    private final Copies copies;
    private final Set<Key> notified = new HashSet<>();
    private boolean started;

    OlmConfigReconciler(
            OlmCaches olm, BuiltInCaches builtIn, Kube kube, Writer writer, Events events, Clock clock, Copies copies) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.events = events;
        this.clock = clock;
        this.copies = copies;
    }

    @Override
    public String name() {
        return "olmconfig";
    }

    @Override
    public int workers() {
        return 1;
    }

    @Override
    public Duration gathering() {
        return Duration.ofMillis(500);
    }

    @Override
    public void watch(Triggers triggers) {
        Function<Resource, List<Key>> config = object ->
                olm.olmConfigs.get(Copies.CONFIG).map(Resource::key).stream().toList();
        triggers.on(olm.olmConfigs, object -> List.of(Copies.CONFIG));
        triggers.on(olm.copies, (before, after) -> false, config::apply);
        triggers.on(builtIn.namespaces, (before, after) -> before.isDeleting() != after.isDeleting(), config::apply);
        triggers.on(olm.csvs, csv -> CopyRules.targets(csv).contains(Targets.ALL) ? config.apply(csv) : List.of());
    }

    @Override
    public Next reconcile(Key key) {
        Optional<OlmConfig> config = olm.olmConfigs.get(key);
        CopyRules rules = copies.rules();
        List<ClusterServiceVersion> global = copies.global();
        if (!started
                && config.filter(found ->
                                found.rawCondition(TYPE).path("reason").asText().equals(DISABLED))
                        .isPresent()) {
            global.forEach(csv -> notified.add(csv.key()));
        }
        started = true;
        notify(rules.disabled() ? global : List.of());
        config.ifPresent(found -> {
            Condition condition =
                    (rules.disabled() ? disabled(global, rules) : enabled(global)).observedAt(found.generation());
            writer.status(
                    found,
                    new OlmConfig.Status(
                            Condition.stamp(List.of(condition), found.status().conditions(), clock.instant())));
        });
        return Next.ON_CHANGE;
    }

    private Condition disabled(List<ClusterServiceVersion> global, CopyRules rules) {
        boolean settled = global.stream()
                .allMatch(csv ->
                        copies.existing(csv.key()).stream().allMatch(copy -> rules.belongsIn(copy.namespace(), csv)));
        return Condition.of(
                TYPE,
                settled,
                DISABLED,
                settled
                        ? "Copied CSVs are disabled and no unexpected copied CSVs were found for operators installed in AllNamespace mode"
                        : "Copied CSVs are disabled, and some are still being deleted");
    }

    private Condition enabled(List<ClusterServiceVersion> global) {
        boolean settled = global.stream()
                .filter(CopyRules::spreads)
                .flatMap(csv -> copies.places(csv).stream())
                .allMatch(place ->
                        olm.copies.get(place).isPresent() || olm.csvs.get(place).isPresent());
        return Condition.of(
                TYPE,
                false,
                ENABLED,
                settled
                        ? "Copied CSVs are enabled and present across the cluster"
                        : "Copied CSVs are enabled, and some are still being made");
    }

    /** Each CSV that goes without copies has one event that says so, for as long as that is true. */
    private void notify(List<ClusterServiceVersion> affected) {
        for (ClusterServiceVersion csv : affected) {
            if (notified.add(csv.key())) {
                events.warning(
                        csv,
                        TYPE,
                        "this operator is not copied to other namespaces, since OLMConfig cluster sets disableCopiedCSVs");
            }
        }
        Set<Key> over = new HashSet<>(notified);
        affected.forEach(csv -> over.remove(csv.key()));
        over.stream()
                .map(Key::namespace)
                .distinct()
                .forEach(namespace -> kube.list(Types.EVENT, Selection.in(namespace)).stream()
                        .filter(event -> event.text("/reason").equals(TYPE)
                                && over.contains(new Key(namespace, event.text("/involvedObject/name"))))
                        .forEach(event -> kube.delete(Types.EVENT, event)));
        notified.removeAll(over);
    }
}
