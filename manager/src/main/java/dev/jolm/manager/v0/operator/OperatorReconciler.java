package dev.jolm.manager.v0.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.Operator;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.group.OperatorStatusCalculator;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Creates an Operator for each component label, lists its components, and deletes it once they are gone. */
public final class OperatorReconciler implements Reconciler {
    /** Marks the Operators that the manager may delete. Operators that users created for their own labels are kept. */
    private static final String GENERATED = Labels.JOLM_PREFIX + "generated";

    private final OlmCaches olm;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final OperatorComponentIndex components;
    private final Function<String, List<Resource>> labelled;
    private final Function<String, List<Operator>> operatorsSelecting;

    public OperatorReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer) {
        this.olm = olm;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.components = new OperatorComponentIndex(olm, rbac, builtIn);
        this.labelled =
                components.index(object -> OperatorComponentLabel.on(object).keySet());
        this.operatorsSelecting =
                olm.operators.index(operator -> List.of(OperatorComponentLabel.forOperator(operator.name())));
    }

    @Override
    public String name() {
        return "operator";
    }

    @Override
    public Duration debounce() {
        return Duration.ofMillis(500);
    }

    /** An Operator is named PACKAGE.NAMESPACE. */
    @Override
    public String tenantOf(ObjectKey key) {
        return key.name().substring(key.name().lastIndexOf('.') + 1);
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.LOW;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.operators);
        components.watch(
                triggers,
                object -> OperatorComponentLabel.on(object).keySet().stream()
                        .flatMap(this::operators)
                        .toList());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        String label = OperatorComponentLabel.forOperator(key.name());
        List<Resource> parts = labelled.apply(label);
        var lifetime = new OperatorObjectRetentionPolicy(cacheRegistry, kube, label, parts);
        Resource operator = olm.operators.get(key).orElse(null);
        if (operator == null) {
            if (!OperatorComponentLabel.operator(label).equals(Optional.of(key.name())) || !lifetime.shouldCreate()) {
                return Requeue.ON_CHANGE;
            }
            operator = writer.create(generated(key.name()));
        } else if (isGenerated(operator) && lifetime.shouldDelete()) {
            writer.delete(operator);
            return Requeue.ON_CHANGE;
        } else if (lifetime.isOfSubscription()) {
            writer.annotate(operator, Map.of(GENERATED, "true"), List.of());
        }
        writer.status(operator, OperatorStatusCalculator.of(label, parts));
        return Requeue.ON_CHANGE;
    }

    static ObjectNode generated(String name) {
        ObjectNode operator = Operator.TYPE.newObject("", name).set("spec", Json.object());
        operator.withObject("/metadata/annotations").put(GENERATED, "true");
        return operator;
    }

    /** Users may create Operators whose names are longer than their label. */
    private Stream<ObjectKey> operators(String label) {
        return Stream.concat(
                        OperatorComponentLabel.operator(label).stream(),
                        operatorsSelecting.apply(label).stream().map(Resource::name))
                .distinct()
                .map(ObjectKey::cluster);
    }

    /** Earlier releases marked the Operators that were to be deleted with their Subscription. */
    private static boolean isGenerated(Resource operator) {
        return operator.annotation(GENERATED).isPresent()
                || operator.annotation(Labels.ON_DELETE).isPresent();
    }
}
