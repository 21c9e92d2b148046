package dev.jolm.manager.v0.copy;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.engine.group.CopiedCsvPlacementPolicy;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reports in the OLMConfig's status whether the copied CSVs of AllNamespaces operators match its setting. */
final class OlmConfigStatusReconciler implements Reconciler {
    private static final String TYPE = "DisabledCopiedCSVs";
    private static final String ENABLED = "CopiedCSVsEnabled";
    private static final String DISABLED = "CopiedCSVsDisabled";

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final CopiedCsvIndex csvIndex;
    private final Set<ObjectKey> notified = new HashSet<>();
    private boolean started;

    OlmConfigStatusReconciler(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            CopiedCsvIndex csvIndex) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.csvIndex = csvIndex;
    }

    @Override
    public String name() {
        return "olmconfig";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(1);
    }

    @Override
    public Duration debounce() {
        return Duration.ofMillis(500);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        Function<Resource, List<ObjectKey>> config =
                object -> olm.olmConfigs.get(CopiedCsvIndex.CONFIG).map(Resource::key).stream()
                        .toList();
        triggers.on(olm.olmConfigs, object -> List.of(CopiedCsvIndex.CONFIG));
        triggers.on(olm.copies, (before, after) -> false, config::apply);
        triggers.on(builtIn.namespaces, (before, after) -> before.isDeleting() != after.isDeleting(), config::apply);
        triggers.on(
                olm.csvs,
                csv -> CopiedCsvPlacementPolicy.targets(csv).contains(TargetNamespaceCalculator.ALL)
                        ? config.apply(csv)
                        : List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        Optional<OlmConfig> config = olm.olmConfigs.get(key);
        CopiedCsvPlacementPolicy rules = csvIndex.rules();
        List<ClusterServiceVersion> global = csvIndex.global();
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
        return Requeue.ON_CHANGE;
    }

    private Condition disabled(List<ClusterServiceVersion> global, CopiedCsvPlacementPolicy rules) {
        boolean settled = global.stream()
                .allMatch(csv ->
                        csvIndex.existing(csv.key()).stream().allMatch(copy -> rules.belongsIn(copy.namespace(), csv)));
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
                .filter(CopiedCsvPlacementPolicy::shouldCreateCopies)
                .flatMap(csv -> csvIndex.desiredKeys(csv).stream())
                .allMatch(place ->
                        olm.copies.get(place).isPresent() || olm.csvs.get(place).isPresent());
        return Condition.of(
                TYPE,
                false,
                ENABLED,
                settled
                        ? "Copied CSVs are enabled and present across the cluster"
                        : "Copied CSVs are enabled, and some are still being created");
    }

    /** Keeps one event for each CSV whose copies are disabled, for as long as they are. */
    private void notify(List<ClusterServiceVersion> affected) {
        for (ClusterServiceVersion csv : affected) {
            if (notified.add(csv.key())) {
                eventRecorder.warning(
                        csv,
                        TYPE,
                        "this operator is not copied to other namespaces because OLMConfig cluster sets disableCopiedCSVs");
            }
        }
        Set<ObjectKey> over = new HashSet<>(notified);
        affected.forEach(csv -> over.remove(csv.key()));
        over.stream()
                .map(ObjectKey::namespace)
                .distinct()
                .forEach(namespace -> kube.list(BuiltInTypes.EVENT, ListOptions.in(namespace)).stream()
                        .filter(event -> event.text("/reason").equals(TYPE)
                                && over.contains(new ObjectKey(namespace, event.text("/involvedObject/name"))))
                        .forEach(writer::delete));
        notified.removeAll(over);
    }
}
