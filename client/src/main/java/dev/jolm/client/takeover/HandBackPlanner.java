package dev.jolm.client.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionState;
import dev.jolm.client.GitOpsDetector;
import dev.jolm.client.setup.OlmObjectsSnapshot;
import dev.jolm.engine.crd.CrdSchemaValidator;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Plans the changes that OLM's objects need before upstream OLM starts. It writes nothing. */
final class HandBackPlanner {
    private final KubeClient kube;
    private final UpstreamManifests upstream;
    private final OlmObjectsSnapshot olm;
    private final UpstreamChangePlan plan = UpstreamChangePlan.empty();

    HandBackPlanner(KubeClient kube, UpstreamManifests upstream) {
        this.kube = kube;
        this.upstream = upstream;
        this.olm = OlmObjectsSnapshot.of(kube);
    }

    UpstreamChangePlan plan() {
        requireReadable();
        olm.subscriptions().stream()
                .flatMap(HandBackPlanner::globalNamespaceSeenBy)
                .forEach(upstream::requireNamespace);
        // Before the InstallPlans are deleted, because they show which Subscriptions are held.
        olm.subscriptions().forEach(this::keepHold);
        olm.subscriptions().forEach(this::keepPlanReference);
        unfinishedPlans()
                .forEach(unfinished ->
                        plan.delete(InstallPlan.TYPE, unfinished, "upstream cannot run it, and creates its own"));
        unfinishedPlans()
                .filter(unfinished -> unfinished.isIn(InstallPlanPhase.Installing))
                .forEach(running -> plan.risks()
                        .add(running.describe() + " is being installed, and would stop halfway; wait for it"));
        olm.csvs().forEach(csv -> new OperatorHandBackPlanner(kube, upstream, csv, config(csv), plan).plan());
        kube.list(BuiltInTypes.CRD, ListOptions.ALL.onlyMetadata()).stream()
                .filter(crd -> crd.annotation(Crd.PENDING_STORAGE).isPresent())
                .forEach(crd -> plan.risks()
                        .add(crd.describe()
                                + " waits to change its storage version, which upstream would not do; wait for it"));
        return plan;
    }

    /** After {@code helm uninstall} or a teardown, nothing else shows which namespace was global. */
    private static Stream<String> globalNamespaceSeenBy(Subscription subscription) {
        return subscription.status().catalogHealth().stream()
                .map(health -> health.catalogSourceRef().namespace())
                .filter(namespace -> !namespace.equals(subscription.namespace()));
    }

    /** One object that does not fit upstream's Go types stops it from listing that kind, in every namespace. */
    private void requireReadable() {
        List<String> unreadable = Stream.of(
                        wrongTypes(ClusterServiceVersion.TYPE, olm.csvs()),
                        olm.csvs().stream().flatMap(HandBackPlanner::wrongPodMetadata),
                        wrongTypes(Subscription.TYPE, olm.subscriptions()),
                        wrongTypes(OperatorGroup.TYPE, olm.groups()),
                        wrongTypes(CatalogSource.TYPE, olm.catalogs()),
                        olm.csvs().stream()
                                .filter(csv -> !csv.text("/spec/version").isEmpty()
                                        && csv.version().isEmpty())
                                .map(csv -> csv.describe() + " has an invalid spec.version"),
                        olm.catalogs().stream()
                                .filter(catalog -> catalog.json()
                                        .at("/spec/updateStrategy")
                                        .equals(Json.object()))
                                .map(catalog -> catalog.describe() + " has an empty spec.updateStrategy"))
                .flatMap(Function.identity())
                .toList();
        if (!unreadable.isEmpty()) {
            throw new InputException("upstream cannot read these objects, so correct or delete them first: "
                    + String.join("; ", unreadable));
        }
    }

    private Stream<String> wrongTypes(ApiType type, List<? extends Resource> objects) {
        var validator = new CrdSchemaValidator(upstream.schema(type));
        return objects.stream()
                .flatMap(object -> validator.check(object.json()).stream()
                        // The Go type takes any JSON as a descriptor's value, whatever the schema says.
                        .filter(found -> found.keyword().equals("type")
                                && !found.pointer()
                                        .matches(".*(Descriptors/\\d+/value|/resources/(limits|requests)/[^/]+)"))
                        .map(found -> object.describe() + " at " + found.pointer() + ": " + found.message()));
    }

    /** The schema allows anything there, but the Go type does not. */
    private static Stream<String> wrongPodMetadata(ClusterServiceVersion csv) {
        return Json.items(csv.json().at("/spec/install/spec/deployments"))
                .map(entry -> entry.at("/spec/template/metadata"))
                .flatMap(metadata -> Stream.of(metadata.path("labels"), metadata.path("annotations")))
                .flatMap(JsonNode::propertyStream)
                .filter(entry ->
                        !entry.getValue().isTextual() && !entry.getValue().isNull())
                .map(entry -> csv.describe() + " gives the pod label or annotation " + entry.getKey()
                        + " a value that is not a string");
    }

    /** Upstream knows no other way to hold an upgrade back than {@code Manual}, in exactly that spelling. */
    private void keepHold(Subscription subscription) {
        if (subscription.spec().installPlanApproval().equals(InstallPlan.MANUAL)) {
            return;
        }
        hold(subscription).ifPresent(why -> {
            plan.patch(
                    Subscription.TYPE,
                    subscription,
                    "set it to Manual, because " + why,
                    Json.object().set("spec", Json.object().put("installPlanApproval", InstallPlan.MANUAL)));
            plan.notes()
                    .add("under upstream, " + subscription.describe()
                            + " makes every upgrade in its namespace wait for approval");
            GitOpsDetector.warning(subscription).ifPresent(plan.risks()::add);
        });
    }

    private Optional<String> hold(Subscription subscription) {
        if (subscription.needsApproval()) {
            return Optional.of("upstream accepts no other spelling");
        }
        if (subscription.annotation(UpgradeAnnotations.VERSION).isPresent()) {
            return Optional.of("upstream ignores its pin");
        }
        if (UpgradeAnnotations.holdsNewPermissions(subscription)) {
            return Optional.of("upstream does not hold new permissions for approval");
        }
        boolean held = subscription
                        .trueCondition(SubscriptionConditionType.UpgradeHeldBack)
                        .or(() -> subscription.condition(SubscriptionConditionType.RolledBack))
                        .isPresent()
                || losesItsPlan(subscription);
        return held ? Optional.of("upstream would install a release that jolm has not") : Optional.empty();
    }

    /**
     * Upstream drops a pending upgrade's reference to a deleted InstallPlan. For a dependency without a reference, it
     * goes back to the plan that created it, and resolves nothing in the namespace if that is gone.
     */
    private void keepPlanReference(Subscription subscription) {
        String creator = subscription.annotation(Labels.GENERATED_BY).orElse("");
        String installed = subscription.status().installedCSV();
        boolean lacksReference = subscription.status().installPlanRef() == null && !installed.isEmpty();
        if (creator.isEmpty() || !(lacksReference || losesItsPlan(subscription))) {
            return;
        }
        plan.add(
                "patch",
                subscription,
                "reset its status to the installed release, so that upstream resolves it again",
                client -> client.editStatus(Subscription.TYPE, subscription.key(), live -> {
                    ObjectNode status = Json.shallowCopy(live.json().path("status"))
                            .put("currentCSV", installed)
                            .put("state", installed.isEmpty() ? "" : SubscriptionState.AtLatestKnown.name());
                    status.putIfAbsent(
                            "installPlanRef",
                            Json.object().put("namespace", live.namespace()).put("name", creator));
                    return status;
                }));
    }

    private boolean losesItsPlan(Subscription subscription) {
        var referenced = new ObjectKey(subscription.namespace(), subscription.text("/status/installPlanRef/name"));
        return unfinishedPlans().anyMatch(unfinished -> unfinished.key().equals(referenced));
    }

    /** Upstream's own InstallPlans have none of jolm's annotations until jolm adopts them. */
    private Stream<InstallPlan> unfinishedPlans() {
        return olm.plans().stream()
                .filter(one -> !one.isComplete()
                        && one.annotations().keySet().stream().anyMatch(key -> key.startsWith(Labels.JOLM_PREFIX)));
    }

    private JsonNode config(ClusterServiceVersion csv) {
        return OlmObjectsSnapshot.in(csv.namespace(), olm.subscriptions()).stream()
                .filter(subscription -> subscription.status().installedCSV().equals(csv.name()))
                .map(subscription -> subscription.json().at("/spec/config"))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }
}
