package dev.jolm.manager.v0.operator;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sets a Subscription's component label on itself, its installed CSV and its latest InstallPlan, and creates its Operator. */
public final class SubscriptionComponentLabelReconciler implements Reconciler {
    private final OlmCaches olm;
    private final ObjectWriter writer;

    public SubscriptionComponentLabelReconciler(OlmCaches olm, ObjectWriter writer) {
        this.olm = olm;
        this.writer = writer;
    }

    @Override
    public String name() {
        return "subscription-label";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.subscriptions);
        triggers.on(
                olm.csvs,
                SubscriptionComponentLabelReconciler::relabelled,
                csv -> subscriptions(
                        csv,
                        subscription -> subscription.status().installedCSV().equals(csv.name())));
        triggers.on(
                olm.plans,
                SubscriptionComponentLabelReconciler::relabelled,
                plan -> subscriptions(
                        plan,
                        subscription -> planName(subscription).equals(plan.name())
                                || plan.label(label(subscription)).isPresent()));
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        olm.subscriptions
                .get(key)
                .filter(subscription ->
                        !subscription.isDeleting() && OperatorComponentLabel.isValid(label(subscription)))
                .ifPresent(subscription -> {
                    Optional<InstallPlan> plan = olm.plans.get(key.namespace(), planName(subscription));
                    Optional<ClusterServiceVersion> csv = olm.csvs
                            .get(key.namespace(), subscription.status().installedCSV())
                            .filter(found -> !found.isCopy());
                    List<? extends Resource> objects = Stream.<Optional<? extends Resource>>of(csv, plan)
                            .flatMap(Optional::stream)
                            .toList();
                    IndependentWriteRunner.run(
                            () -> labelAndCreateOperator(subscription),
                            () -> IndependentWriteRunner.forEach(
                                    objects,
                                    object -> writer.label(object, Map.of(label(subscription), ""), List.of())),
                            () -> plan.ifPresent(latest -> unlabelBefore(latest, label(subscription))));
                });
        return Requeue.ON_CHANGE;
    }

    /**
     * Clients expect the Operator as soon as they see the Subscription, and {@link OperatorReconciler} works with a
     * delay. The label comes first: it keeps the Operator from being deleted.
     */
    private void labelAndCreateOperator(Subscription subscription) {
        String label = label(subscription);
        writer.label(subscription, Map.of(label, ""), List.of());
        OperatorComponentLabel.operator(label)
                .filter(name -> olm.operators.get(ObjectKey.cluster(name)).isEmpty())
                .ifPresent(name -> writer.create(OperatorReconciler.generated(name)));
    }

    /**
     * A newer InstallPlan keeps the label that it was created with, because the Subscription's status is about to refer
     * to it.
     */
    private void unlabelBefore(InstallPlan latest, String label) {
        Set<String> inUse = olm.subscriptions.in(latest.namespace()).stream()
                .filter(subscription -> label(subscription).equals(label))
                .map(SubscriptionComponentLabelReconciler::planName)
                .collect(toSet());
        olm.plans.in(latest.namespace()).stream()
                .filter(plan -> !inUse.contains(plan.name())
                        && plan.spec().generation() <= latest.spec().generation())
                .forEach(plan -> writer.label(plan, Map.of(), List.of(label)));
    }

    private List<ObjectKey> subscriptions(Resource beside, Predicate<Subscription> concerned) {
        return olm.subscriptions.in(beside.namespace()).stream()
                .filter(concerned)
                .map(Resource::key)
                .toList();
    }

    private static boolean relabelled(Resource before, Resource after) {
        return !before.labels().equals(after.labels());
    }

    private static String label(Subscription subscription) {
        return OperatorComponentLabel.of(subscription.spec().name(), subscription.namespace());
    }

    private static String planName(Subscription subscription) {
        return subscription.text("/status/installPlanRef/name");
    }
}
