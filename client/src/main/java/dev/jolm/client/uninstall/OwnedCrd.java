package dev.jolm.client.uninstall;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Property;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.group.ComponentLabel;
import dev.jolm.engine.plan.ObjectOwnership;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A CRD of operators that leave, and who else has a stake in it.
 *
 * @param owners the leaving operators that serve it
 * @param otherOwners the staying ones that do
 * @param otherUsers the staying ones that require it
 */
record OwnedCrd(
        KubeObject crd,
        List<InstalledOperator> owners,
        List<InstalledOperator> otherOwners,
        List<InstalledOperator> otherUsers) {

    /** By the CSVs' own word, and by the label that a plan gives a CRD before there is a CSV. */
    static List<OwnedCrd> of(KubeClient kube, List<InstalledOperator> leaving, List<InstalledOperator> staying) {
        return kube.list(BuiltInTypes.CRD, ListOptions.ALL.onlyMetadata()).stream()
                .filter(crd -> leaving.stream().anyMatch(operator -> owns(operator, crd)))
                .flatMap(crd -> kube.get(BuiltInTypes.CRD, crd.key()).stream())
                // Or a bundle that claims one of OLM's own CRDs would take every operator with it.
                .filter(crd ->
                        !Crd.of(crd).group().equals(Subscription.TYPE.gvk().group()))
                .map(crd -> new OwnedCrd(
                        crd,
                        leaving.stream().filter(operator -> owns(operator, crd)).toList(),
                        staying.stream().filter(operator -> owns(operator, crd)).toList(),
                        staying.stream()
                                .filter(operator -> requires(operator, crd))
                                .toList()))
                .toList();
    }

    /** An operator that stays and would miss the CRD. */
    Optional<InstalledOperator> keeper() {
        return Stream.concat(otherOwners.stream(), otherUsers.stream()).findFirst();
    }

    /**
     * Whether an object is one that only the leaving operators serve. Nothing tells the targets of an operator with no
     * CSV, so the doubt is in the object's favour: one that leaves has served its own namespace, and one that stays any.
     */
    boolean isLeftBehind(Resource object) {
        Predicate<InstalledOperator> serves =
                operator -> object.namespace().isEmpty() || OperatorDependencies.serves(operator, object.namespace());
        return owners.stream().anyMatch(serves)
                && otherOwners.stream()
                        .noneMatch(serves.or(operator -> operator.csvs().isEmpty()));
    }

    List<UninstallItem> objects(KubeClient kube) {
        Crd definition = Crd.of(crd);
        return definition.preferredVersion().filter(any -> definition.isEstablished()).map(definition::type).stream()
                .flatMap(type -> OwnedResources.list(kube, type, ListOptions.ALL).stream())
                .toList();
    }

    private static boolean owns(InstalledOperator operator, Resource crd) {
        boolean declared = operator.csvs().stream()
                .anyMatch(csv -> ObjectOwnership.listedUsers(crd).contains(csv.key())
                        || csv.spec().ownedCrds().stream()
                                .anyMatch(owned -> owned.name().equals(crd.name())));
        return declared
                || (operator.csvs().isEmpty()
                        && crd.label(ComponentLabel.of(operator.packageName(), operator.namespace()))
                                .isPresent());
    }

    private static boolean requires(InstalledOperator operator, Resource crd) {
        return operator.csvs().stream()
                .flatMap(csv -> Stream.concat(
                        csv.requiredApis().stream(),
                        InstalledOperator.properties(csv).stream()
                                .filter(property -> property.type().equals(Property.GVK_REQUIRED))
                                .map(Property::gvk)))
                .anyMatch(Crd.of(crd)::defines);
    }
}
