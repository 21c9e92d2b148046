package dev.jolm.engine.group;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ObservedAnnotations;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.SubscriptionConditionType;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Computes an Operator's status from its components. */
public final class OperatorStatusCalculator {
    private static final Comparator<Operator.Component> ORDER = comparing(Operator.Component::kind)
            .thenComparing(Operator.Component::apiVersion)
            .thenComparing(Operator.Component::namespace)
            .thenComparing(Operator.Component::name);

    /** The messages of these conditions are JSON for the CLI, and do not describe a component's state. */
    private static final Set<String> DATA_CONDITIONS =
            Set.of(SubscriptionConditionType.ReleaseHistory.name(), VersionPinStatus.CONDITION);

    private OperatorStatusCalculator() {}

    public static Operator.Status of(String label, List<? extends Resource> components) {
        ObjectNode selector = Json.object();
        selector.putArray("matchExpressions").addObject().put("key", label).put("operator", "Exists");
        return new Operator.Status(new Operator.Components(
                selector,
                components.stream()
                        .map(OperatorStatusCalculator::reference)
                        .sorted(ORDER)
                        .toList()));
    }

    private static Operator.Component reference(Resource component) {
        JsonNode status = component.json().path("status");
        Stream<Operator.ComponentCondition> conditions = ClusterServiceVersion.TYPE.matches(component.gvk())
                ? Stream.of(condition(status.path("phase").asText(), "True", status))
                : Json.items(status.path("conditions"))
                        .filter(item ->
                                !DATA_CONDITIONS.contains(item.path("type").asText())
                                        && !ObservedAnnotations.KEYS.contains(
                                                item.path("type").asText()))
                        .map(item -> condition(
                                item.path("type").asText(), item.path("status").asText(), item));
        return new Operator.Component(
                component.gvk().apiVersion(),
                component.kind(),
                component.namespace(),
                component.name(),
                conditions
                        .filter(condition -> !condition.type().isEmpty()
                                && !condition.status().isEmpty())
                        .toList());
    }

    private static Operator.ComponentCondition condition(String type, String status, JsonNode details) {
        return new Operator.ComponentCondition(
                type,
                status,
                Json.text(details.path("reason")),
                Json.text(details.path("message")),
                Json.text(details.path("lastUpdateTime")),
                Json.text(details.path("lastTransitionTime")));
    }
}
