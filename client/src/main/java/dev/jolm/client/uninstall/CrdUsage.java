package dev.jolm.client.uninstall;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.InstalledOperatorDependencyGraph;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A CRD of the operators being uninstalled, and the other operators that use it.
 *
 * @param owners the operators being uninstalled that own it
 * @param otherOwners the remaining operators that own it
 * @param otherUsers the remaining operators that require it
 */
record CrdUsage(
        KubeObject crd,
        List<InstalledOperator> owners,
        List<InstalledOperator> otherOwners,
        List<InstalledOperator> otherUsers) {

    /** Finds CRDs from the CSVs, and from the label that an InstallPlan sets on a CRD before the CSV exists. */
    static List<CrdUsage> of(KubeClient kube, List<InstalledOperator> leaving, List<InstalledOperator> staying) {
        return kube.list(BuiltInTypes.CRD, ListOptions.ALL.onlyMetadata()).stream()
                .filter(crd -> leaving.stream().anyMatch(operator -> owns(operator, crd)))
                .flatMap(crd -> kube.get(BuiltInTypes.CRD, crd.key()).stream())
                // Otherwise uninstalling a bundle that claims one of OLM's own CRDs would delete every operator.
                .filter(crd ->
                        !Crd.of(crd).group().equals(Subscription.TYPE.gvk().group()))
                .map(crd -> new CrdUsage(
                        crd,
                        leaving.stream().filter(operator -> owns(operator, crd)).toList(),
                        staying.stream().filter(operator -> owns(operator, crd)).toList(),
                        staying.stream()
                                .filter(operator -> requires(operator, crd))
                                .toList()))
                .toList();
    }

    /** A remaining operator that still needs the CRD. */
    Optional<InstalledOperator> remainingUser() {
        return Stream.concat(otherOwners.stream(), otherUsers.stream()).findFirst();
    }

    /**
     * Whether only the operators being uninstalled manage this object. The targets of an operator without a CSV are
     * unknown, so this errs towards keeping the object: an uninstalled operator is assumed to target its own namespace,
     * and a remaining one all namespaces.
     */
    boolean isLeftBehind(Resource object) {
        Predicate<InstalledOperator> serves = operator ->
                object.namespace().isEmpty() || InstalledOperatorDependencyGraph.serves(operator, object.namespace());
        return owners.stream().anyMatch(serves)
                && otherOwners.stream()
                        .noneMatch(serves.or(operator -> operator.csvs().isEmpty()));
    }

    List<UninstallPlanEntry> objects(KubeClient kube) {
        Crd definition = Crd.of(crd);
        return definition.preferredVersion().filter(any -> definition.isEstablished()).map(definition::type).stream()
                .flatMap(type -> OperatorResourceFinder.list(kube, type, ListOptions.ALL).stream())
                .toList();
    }

    private static boolean owns(InstalledOperator operator, Resource crd) {
        boolean declared = operator.csvs().stream()
                .anyMatch(csv -> SharedOwnershipMetadata.listedUsers(crd).contains(csv.key())
                        || csv.spec().ownedCrds().stream()
                                .anyMatch(owned -> owned.name().equals(crd.name())));
        return declared
                || (operator.csvs().isEmpty()
                        && crd.label(OperatorComponentLabel.of(operator.packageName(), operator.namespace()))
                                .isPresent());
    }

    private static boolean requires(InstalledOperator operator, Resource crd) {
        return operator.csvs().stream()
                .flatMap(csv -> Stream.concat(
                        csv.requiredApis().stream(),
                        InstalledOperator.properties(csv).stream()
                                .filter(property -> property.type().equals(BundleProperty.GVK_REQUIRED))
                                .map(BundleProperty::gvk)))
                .anyMatch(Crd.of(crd)::defines);
    }
}
