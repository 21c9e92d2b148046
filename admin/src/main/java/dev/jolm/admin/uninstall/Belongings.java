package dev.jolm.admin.uninstall;

import static java.util.stream.Collectors.toSet;

import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.admin.install.Marks;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.render.BundleKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The objects that were made for operators, but for their CRDs. */
final class Belongings {
    private static final List<ApiType> KINDS = Stream.concat(
                    Stream.of(Types.VALIDATING_WEBHOOKS, Types.MUTATING_WEBHOOKS, Types.API_SERVICE, Types.DEPLOYMENT),
                    Stream.of(BundleKind.values())
                            .filter(kind -> kind != BundleKind.CRD)
                            .map(BundleKind::type))
            .toList();

    private final Kube kube;
    private final String namespace;
    private final List<InstalledOperator> leaving;
    private final List<InstalledOperator> staying;

    Belongings(Kube kube, String namespace, List<InstalledOperator> leaving, List<InstalledOperator> staying) {
        this.kube = kube;
        this.namespace = namespace;
        this.leaving = leaving;
        this.staying = staying;
    }

    List<Item> subscriptions() {
        return leaving.stream()
                .flatMap(operator -> operator.subscription().stream())
                .map(subscription -> Item.of(Subscription.TYPE, subscription))
                .toList();
    }

    /** A plan that also belongs to a Subscription that stays is left to that one. */
    List<Item> plans() {
        Set<String> others = staying.stream()
                .flatMap(operator -> operator.subscription().stream())
                .map(Resource::uid)
                .collect(toSet());
        Set<String> own =
                subscriptions().stream().map(item -> item.object().uid()).collect(toSet());
        return list(kube, InstallPlan.TYPE, Selection.in(namespace)).stream()
                .filter(plan -> plan.object().owners().stream().anyMatch(owner -> own.contains(owner.uid())))
                .filter(plan -> plan.object().owners().stream().noneMatch(owner -> others.contains(owner.uid())))
                .toList();
    }

    List<Item> csvs() {
        return csvsOf(leaving)
                .map(csv -> Item.of(ClusterServiceVersion.TYPE, csv))
                .toList();
    }

    /** What the CSVs made or brought. Those with a note stay. */
    List<Item> parts() {
        Set<Key> own = keys(leaving);
        Set<Key> others = keys(staying);
        List<Item> conditions = visible(OperatorCondition.TYPE, Selection.in(namespace)).stream()
                .filter(condition -> own.contains(condition.object().key()))
                .toList();
        Set<String> conditionUids =
                conditions.stream().map(item -> item.object().uid()).collect(toSet());
        List<Item> parts = new ArrayList<>(conditions);
        KINDS.stream().flatMap(type -> managed(type).stream()).forEach(item -> {
            if (item.object().owners().stream().anyMatch(owner -> conditionUids.contains(owner.uid()))) {
                parts.add(item);
            } else if (!Collections.disjoint(Ownership.users(item.object()), own)) {
                parts.add(new Item(item.type(), item.object(), whyKept(item.object(), others)));
            }
        });
        return parts;
    }

    /** The roles that let users at an API belong to its CRD, but are of no use once nothing serves it. */
    List<Item> userRoles(List<Api> apis) {
        Set<String> crds = apis.stream()
                .filter(api -> api.otherOwners().isEmpty())
                .map(api -> api.crd().uid())
                .collect(toSet());
        return managed(Types.CLUSTER_ROLE).stream()
                .filter(role -> !role.object().owners().isEmpty()
                        && role.object().owners().stream().allMatch(owner -> crds.contains(owner.uid())))
                .toList();
    }

    /** The manager removes the copies of a CSV. */
    List<Item> copies() {
        return csvsOf(leaving)
                .flatMap(csv -> visible(
                        ClusterServiceVersion.TYPE,
                        Selection.of(Key.cluster(csv.name())).labelled(Labels.COPIED_FROM + "=" + namespace))
                        .stream())
                .map(copy -> new Item(copy.type(), copy.object(), "copied to other namespaces"))
                .toList();
    }

    /** What {@code install} made for these operators. Those with a note stay. */
    List<Item> setting() {
        Optional<InstalledOperator> neighbour = staying.stream()
                .filter(other -> other.namespace().equals(namespace))
                .findFirst();
        Stream<Item> groups = visible(OperatorGroup.TYPE, Selection.in(namespace)).stream()
                .map(group -> new Item(
                        group.type(),
                        group.object(),
                        group.object().annotation(Marks.INSTALLED_FOR).isEmpty()
                                ? "jolm install did not make it"
                                : neighbour.map(Operands::usedBy).orElse("")));
        Stream<Item> catalogs = visible(CatalogSource.TYPE, Selection.in(namespace)).stream()
                .filter(catalog ->
                        leaving.stream().anyMatch(operator -> Marks.isFor(catalog.object(), operator.packageName())))
                .map(catalog -> new Item(
                        catalog.type(),
                        catalog.object(),
                        subscriberTo(catalog).map(Operands::usedBy).orElse("")));
        return Stream.concat(catalogs, groups).toList();
    }

    private Optional<InstalledOperator> subscriberTo(Item catalog) {
        return staying.stream()
                .filter(other -> other.subscription()
                        .filter(one -> one.catalog().equals(catalog.object().key()))
                        .isPresent())
                .findFirst();
    }

    List<Item> operators() {
        Set<String> labels = leaving.stream()
                .map(operator -> ComponentLabel.of(operator.packageName(), namespace))
                .collect(toSet());
        return visible(Operator.TYPE, Selection.ALL).stream()
                .filter(operator -> labels.contains(ComponentLabel.forOperator(operator.name())))
                .toList();
    }

    /** Metadata only; none of a kind that the cluster does not serve. */
    static List<Item> list(Kube kube, ApiType type, Selection selection) {
        try {
            return kube.list(type, selection.onlyMetadata()).stream()
                    .map(object -> Item.of(type, object))
                    .toList();
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return List.of();
            }
            throw e;
        }
    }

    private List<Item> managed(ApiType type) {
        boolean anywhere = !type.namespaced() || type.equals(Types.ROLE) || type.equals(Types.ROLE_BINDING);
        return visible(type, (anywhere ? Selection.ALL : Selection.in(namespace)).labelled(Labels.MANAGED + "=true"));
    }

    /** What the caller may not list is left to the manager and the garbage collector. */
    private List<Item> visible(ApiType type, Selection selection) {
        try {
            return list(kube, type, selection);
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return List.of();
            }
            throw e;
        }
    }

    private static String whyKept(Resource object, Set<Key> others) {
        if (!Collections.disjoint(Ownership.users(object), others)) {
            return "another operator uses it";
        }
        return Lineage.owners(object).isEmpty() ? "it was there before the operator" : "";
    }

    /** Both as they are, and as owner labels spell them. */
    private static Set<Key> keys(List<InstalledOperator> operators) {
        return csvsOf(operators)
                .flatMap(csv -> Stream.of(csv.key(), Labels.ownerKey(csv.key())))
                .collect(toSet());
    }

    private static Stream<ClusterServiceVersion> csvsOf(List<InstalledOperator> operators) {
        return operators.stream().flatMap(operator -> operator.csvs().stream());
    }
}
