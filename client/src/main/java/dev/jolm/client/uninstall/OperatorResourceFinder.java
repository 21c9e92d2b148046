package dev.jolm.client.uninstall;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.install.InstalledForAnnotation;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The objects that were created for operators, except their CRDs. */
final class OperatorResourceFinder {
    private static final List<ApiType> KINDS = Stream.concat(
                    Stream.of(
                            BuiltInTypes.VALIDATING_WEBHOOKS,
                            BuiltInTypes.MUTATING_WEBHOOKS,
                            BuiltInTypes.API_SERVICE,
                            BuiltInTypes.DEPLOYMENT),
                    Stream.of(BundleObjectKind.values())
                            .filter(kind -> kind != BundleObjectKind.CRD)
                            .map(BundleObjectKind::type))
            .toList();

    private final KubeClient kube;
    private final String namespace;
    private final List<InstalledOperator> leaving;
    private final List<InstalledOperator> staying;

    OperatorResourceFinder(
            KubeClient kube, String namespace, List<InstalledOperator> leaving, List<InstalledOperator> staying) {
        this.kube = kube;
        this.namespace = namespace;
        this.leaving = leaving;
        this.staying = staying;
    }

    List<UninstallPlanEntry> subscriptions() {
        return leaving.stream()
                .flatMap(operator -> operator.subscription().stream())
                .map(subscription -> UninstallPlanEntry.of(Subscription.TYPE, subscription))
                .toList();
    }

    /** Excludes InstallPlans that a remaining Subscription also owns. */
    List<UninstallPlanEntry> plans() {
        Set<String> others = staying.stream()
                .flatMap(operator -> operator.subscription().stream())
                .map(Resource::uid)
                .collect(toSet());
        Set<String> own =
                subscriptions().stream().map(item -> item.object().uid()).collect(toSet());
        return list(kube, InstallPlan.TYPE, ListOptions.in(namespace)).stream()
                .filter(plan -> plan.object().owners().stream().anyMatch(owner -> own.contains(owner.uid())))
                .filter(plan -> plan.object().owners().stream().noneMatch(owner -> others.contains(owner.uid())))
                .toList();
    }

    List<UninstallPlanEntry> csvs() {
        return csvsOf(leaving)
                .map(csv -> UninstallPlanEntry.of(ClusterServiceVersion.TYPE, csv))
                .toList();
    }

    /** The objects created for the CSVs or shipped in their bundles. Those with a note are kept. */
    List<UninstallPlanEntry> components() {
        Set<ObjectKey> own = keys(leaving);
        Set<ObjectKey> others = keys(staying);
        List<UninstallPlanEntry> conditions = visible(OperatorCondition.TYPE, ListOptions.in(namespace)).stream()
                .filter(condition -> own.contains(condition.object().key()))
                .toList();
        Set<String> conditionUids =
                conditions.stream().map(item -> item.object().uid()).collect(toSet());
        List<UninstallPlanEntry> parts = new ArrayList<>(conditions);
        KINDS.stream().flatMap(type -> managed(type).stream()).forEach(item -> {
            if (item.object().owners().stream().anyMatch(owner -> conditionUids.contains(owner.uid()))) {
                parts.add(item);
            } else if (!Collections.disjoint(SharedOwnershipMetadata.users(item.object()), own)) {
                parts.add(new UninstallPlanEntry(item.type(), item.object(), whyKept(item.object(), others)));
            }
        });
        return parts;
    }

    /** The user-facing ClusterRoles of an API are owned by its CRD, but are useless once no operator provides it. */
    List<UninstallPlanEntry> userRoles(List<CrdUsage> ownedCrds) {
        Set<String> crds = ownedCrds.stream()
                .filter(ownedCrd -> ownedCrd.otherOwners().isEmpty())
                .map(ownedCrd -> ownedCrd.crd().uid())
                .collect(toSet());
        return managed(BuiltInTypes.CLUSTER_ROLE).stream()
                .filter(role -> !role.object().owners().isEmpty()
                        && role.object().owners().stream().allMatch(owner -> crds.contains(owner.uid())))
                .toList();
    }

    /** The manager deletes copied CSVs. */
    List<UninstallPlanEntry> copies() {
        return csvsOf(leaving)
                .flatMap(csv -> visible(
                        ClusterServiceVersion.TYPE,
                        ListOptions.of(ObjectKey.cluster(csv.name())).labelled(Labels.COPIED_FROM + "=" + namespace))
                        .stream())
                .map(copy -> new UninstallPlanEntry(copy.type(), copy.object(), "copied to other namespaces"))
                .toList();
    }

    /** The objects that {@code install} created for these operators. Those with a note are kept. */
    List<UninstallPlanEntry> installObjects() {
        Optional<InstalledOperator> neighbour = staying.stream()
                .filter(other -> other.namespace().equals(namespace))
                .findFirst();
        Stream<UninstallPlanEntry> groups = visible(OperatorGroup.TYPE, ListOptions.in(namespace)).stream()
                .map(group -> new UninstallPlanEntry(
                        group.type(),
                        group.object(),
                        group.object()
                                        .annotation(InstalledForAnnotation.INSTALLED_FOR)
                                        .isEmpty()
                                ? "not created by jolm install"
                                : neighbour.map(OperandDeletionSelector::usedBy).orElse("")));
        Stream<UninstallPlanEntry> catalogs = visible(CatalogSource.TYPE, ListOptions.in(namespace)).stream()
                .filter(catalog -> leaving.stream()
                        .anyMatch(operator -> InstalledForAnnotation.isFor(catalog.object(), operator.packageName())))
                .map(catalog -> new UninstallPlanEntry(
                        catalog.type(),
                        catalog.object(),
                        subscriberTo(catalog)
                                .map(OperandDeletionSelector::usedBy)
                                .orElse("")));
        return Stream.concat(catalogs, groups).toList();
    }

    private Optional<InstalledOperator> subscriberTo(UninstallPlanEntry catalog) {
        return staying.stream()
                .filter(other -> other.subscription()
                        .filter(one -> one.catalog().equals(catalog.object().key()))
                        .isPresent())
                .findFirst();
    }

    List<UninstallPlanEntry> operators() {
        Set<String> labels = leaving.stream()
                .map(operator -> OperatorComponentLabel.of(operator.packageName(), namespace))
                .collect(toSet());
        return visible(Operator.TYPE, ListOptions.ALL).stream()
                .filter(operator -> labels.contains(OperatorComponentLabel.forOperator(operator.name())))
                .toList();
    }

    /** Lists metadata only. Empty if the cluster does not serve the kind. */
    static List<UninstallPlanEntry> list(KubeClient kube, ApiType type, ListOptions listOptions) {
        try {
            return kube.list(type, listOptions.onlyMetadata()).stream()
                    .map(object -> UninstallPlanEntry.of(type, object))
                    .toList();
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return List.of();
            }
            throw e;
        }
    }

    private List<UninstallPlanEntry> managed(ApiType type) {
        boolean anywhere =
                !type.namespaced() || type.equals(BuiltInTypes.ROLE) || type.equals(BuiltInTypes.ROLE_BINDING);
        return visible(
                type, (anywhere ? ListOptions.ALL : ListOptions.in(namespace)).labelled(Labels.MANAGED + "=true"));
    }

    /** Objects that the caller cannot list are left to the manager and the garbage collector. */
    private List<UninstallPlanEntry> visible(ApiType type, ListOptions listOptions) {
        try {
            return list(kube, type, listOptions);
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return List.of();
            }
            throw e;
        }
    }

    private static String whyKept(Resource object, Set<ObjectKey> others) {
        if (!Collections.disjoint(SharedOwnershipMetadata.users(object), others)) {
            return "another operator uses it";
        }
        return CsvReplacementRelations.owners(object).isEmpty() ? "it existed before the operator was installed" : "";
    }

    /** The CSV keys, both in full and as written in owner labels. */
    private static Set<ObjectKey> keys(List<InstalledOperator> operators) {
        return csvsOf(operators)
                .flatMap(csv -> Stream.of(csv.key(), Labels.ownerKey(csv.key())))
                .collect(toSet());
    }

    private static Stream<ClusterServiceVersion> csvsOf(List<InstalledOperator> operators) {
        return operators.stream().flatMap(operator -> operator.csvs().stream());
    }
}
