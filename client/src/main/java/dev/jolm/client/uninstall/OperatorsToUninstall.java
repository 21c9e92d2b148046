package dev.jolm.client.uninstall;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.install.InstalledForAnnotation;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.InstalledOperatorDependencyGraph;
import dev.jolm.client.uninstall.UninstallPlanEntry.RemovalOption;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which operators are uninstalled, and which remain.
 *
 * @param keptDependencies the Subscriptions of dependencies that are kept
 */
record OperatorsToUninstall(
        List<InstalledOperator> leaving,
        List<InstalledOperator> staying,
        List<CrdUsage> apis,
        List<UninstallPlanEntry> keptDependencies,
        Optional<String> refusal,
        List<String> notes) {

    static OperatorsToUninstall of(KubeClient kube, UninstallRequest uninstallRequest) {
        try {
            return among(kube, uninstallRequest, InstalledOperator.all(kube, ""), List.of());
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            if (uninstallRequest.deleteOperands() || uninstallRequest.prune()) {
                throw ApiException.forbidden(
                        "deleting operands or CRDs, or pruning, needs permission to list operators and CRDs in the whole cluster, to check who else uses them; uninstall without those options, or ask an administrator ("
                                + e.getMessage() + ")");
            }
            return among(
                    kube,
                    uninstallRequest,
                    InstalledOperator.all(kube, uninstallRequest.namespace()),
                    List.of(
                            "you do not have permission to list operators in all namespaces, so dependents in other namespaces were not checked, and the lists omit objects that you cannot read"));
        }
    }

    /** Whether the same operators are uninstalled, and the same remaining operators depend on them and their CRDs. */
    boolean agreesWith(OperatorsToUninstall other) {
        return refusal.equals(other.refusal)
                && keys(leaving).equals(keys(other.leaving))
                && sharedUses().equals(other.sharedUses());
    }

    private Set<List<Object>> sharedUses() {
        return apis.stream()
                .filter(ownedCrd -> ownedCrd.remainingUser().isPresent())
                .map(ownedCrd -> List.<Object>of(
                        ownedCrd.crd().name(), keys(ownedCrd.otherOwners()), keys(ownedCrd.otherUsers())))
                .collect(toSet());
    }

    private static Set<ObjectKey> keys(List<InstalledOperator> operators) {
        return operators.stream().map(InstalledOperator::key).collect(toSet());
    }

    private static OperatorsToUninstall among(
            KubeClient kube, UninstallRequest uninstallRequest, List<InstalledOperator> operators, List<String> notes) {
        var operatorDependencies = new InstalledOperatorDependencyGraph(operators);
        List<InstalledOperator> asked = uninstallRequest.names().stream()
                .flatMap(name -> find(kube, uninstallRequest.namespace(), name, operators))
                .distinct()
                .toList();
        List<InstalledOperator> pruned = uninstallRequest.prune()
                ? operatorDependencies.orphansOf(
                        asked,
                        orphan -> !uninstallRequest.deleteOperands() && hasObjects(kube, orphan, operatorDependencies))
                : List.of();
        List<InstalledOperator> leaving =
                Stream.concat(asked.stream(), pruned.stream()).toList();
        List<InstalledOperator> staying = operatorDependencies.without(leaving);
        Stream<UninstallPlanEntry> orphans = operatorDependencies.orphansOf(asked, orphan -> false).stream()
                .filter(orphan -> !pruned.contains(orphan))
                .map(orphan -> uninstallRequest.prune()
                        ? new UninstallPlanEntry(
                                Subscription.TYPE,
                                orphan.requireSubscription(),
                                "a dependency whose API still has objects, or that such a dependency needs")
                        : UninstallPlanEntry.of(Subscription.TYPE, orphan.requireSubscription())
                                .keptWithout(RemovalOption.PRUNE, "a dependency that nothing else needs"));
        Stream<UninstallPlanEntry> shared = operatorDependencies.sharedDependencies(asked).entrySet().stream()
                .map(use -> new UninstallPlanEntry(
                        Subscription.TYPE,
                        use.getKey().requireSubscription(),
                        OperandDeletionSelector.usedBy(use.getValue())));
        List<UninstallPlanEntry> kept = Stream.concat(orphans, shared).toList();
        Optional<String> refusal = Optional.of(operatorDependencies.brokenWithout(leaving))
                .filter(broken -> !broken.isEmpty())
                .map(broken -> String.join("; ", broken) + ". Uninstall the dependent operators first");
        return new OperatorsToUninstall(
                leaving, staying, apis(kube, uninstallRequest, leaving, staying), kept, refusal, notes);
    }

    private static List<CrdUsage> apis(
            KubeClient kube,
            UninstallRequest uninstallRequest,
            List<InstalledOperator> leaving,
            List<InstalledOperator> staying) {
        try {
            return CrdUsage.of(kube, leaving, staying);
        } catch (ApiException e) {
            if (!e.isForbidden() || uninstallRequest.deleteOperands()) {
                throw e;
            }
            return List.of();
        }
    }

    private static boolean hasObjects(
            KubeClient kube, InstalledOperator operator, InstalledOperatorDependencyGraph operatorDependencies) {
        return CrdUsage.of(kube, List.of(operator), operatorDependencies.without(List.of(operator))).stream()
                .anyMatch(ownedCrd ->
                        ownedCrd.objects(kube).stream().anyMatch(item -> ownedCrd.isLeftBehind(item.object())));
    }

    /** Includes every Subscription to the package, because a remaining one would reinstall it. */
    private static Stream<InstalledOperator> find(
            KubeClient kube, String namespace, String name, List<InstalledOperator> all) {
        List<InstalledOperator> here = all.stream()
                .filter(operator -> operator.namespace().equals(namespace))
                .toList();
        return InstalledOperator.named(here, name)
                .map(found ->
                        here.stream().filter(operator -> operator.packageName().equals(found.packageName())))
                .or(() -> remains(kube, namespace, name).map(Stream::of))
                .orElseThrow(() -> InstalledOperator.unknown(kube, namespace, name));
    }

    /** An interrupted uninstall can leave objects that {@code install} created, and a finished one can leave CRDs. */
    private static Optional<InstalledOperator> remains(KubeClient kube, String namespace, String packageName) {
        String label = OperatorComponentLabel.of(packageName, namespace);
        try {
            boolean left = OperatorComponentLabel.isValid(label)
                    && (OperatorComponentLabel.operator(label)
                                    .flatMap(name -> kube.get(Operator.TYPE, ObjectKey.cluster(name)))
                                    .isPresent()
                            || !OperatorResourceFinder.list(kube, BuiltInTypes.CRD, ListOptions.ALL.labelled(label))
                                    .isEmpty()
                            || Stream.of(CatalogSource.TYPE, OperatorGroup.TYPE)
                                    .flatMap(type ->
                                            OperatorResourceFinder.list(kube, type, ListOptions.in(namespace)).stream())
                                    .anyMatch(made -> InstalledForAnnotation.isFor(made.object(), packageName)));
            return Optional.of(new InstalledOperator(namespace, packageName, Optional.empty(), List.of()))
                    .filter(any -> left);
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
