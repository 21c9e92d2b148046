package dev.jolm.admin.uninstall;

import static java.util.stream.Collectors.toSet;

import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.admin.install.Marks;
import dev.jolm.admin.uninstall.Item.RemovalOption;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.Key;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.group.ComponentLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which operators leave, and which stay.
 *
 * @param keptDependencies the Subscriptions of dependencies that nothing needs any more, and that stay all the same
 */
record Departure(
        List<InstalledOperator> leaving,
        List<InstalledOperator> staying,
        List<Api> apis,
        List<Item> keptDependencies,
        Optional<String> refusal,
        List<String> notes) {

    static Departure of(Kube kube, Removal removal) {
        try {
            return among(kube, removal, InstalledOperator.all(kube, ""), List.of());
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            if (removal.deleteOperands() || removal.prune()) {
                throw ApiException.forbidden(
                        "deleting operands or CRDs, or pruning, takes the right to list operators and CRDs in the whole cluster, to see who else uses them; uninstall without that, or ask an administrator ("
                                + e.getMessage() + ")");
            }
            return among(
                    kube,
                    removal,
                    InstalledOperator.all(kube, removal.namespace()),
                    List.of(
                            "you may not list operators in all namespaces, so dependents elsewhere were not looked for, and the lists leave out what you may not see"));
        }
    }

    /** Whether the same operators leave, and the same others have a stake in them and their CRDs. */
    boolean agreesWith(Departure other) {
        return refusal.equals(other.refusal)
                && keys(leaving).equals(keys(other.leaving))
                && stakes().equals(other.stakes());
    }

    private Set<List<Object>> stakes() {
        return apis.stream()
                .filter(api -> api.keeper().isPresent())
                .map(api -> List.<Object>of(api.crd().name(), keys(api.otherOwners()), keys(api.otherUsers())))
                .collect(toSet());
    }

    private static Set<Key> keys(List<InstalledOperator> operators) {
        return operators.stream().map(InstalledOperator::key).collect(toSet());
    }

    private static Departure among(Kube kube, Removal removal, List<InstalledOperator> operators, List<String> notes) {
        var needs = new Needs(operators);
        List<InstalledOperator> asked = removal.names().stream()
                .flatMap(name -> find(kube, removal.namespace(), name, operators))
                .distinct()
                .toList();
        List<InstalledOperator> pruned = removal.prune()
                ? needs.orphansOf(asked, orphan -> !removal.deleteOperands() && hasObjects(kube, orphan, needs))
                : List.of();
        List<InstalledOperator> leaving =
                Stream.concat(asked.stream(), pruned.stream()).toList();
        List<InstalledOperator> staying = needs.without(leaving);
        List<Item> kept = needs.orphansOf(asked, orphan -> false).stream()
                .filter(orphan -> !pruned.contains(orphan))
                .map(orphan -> removal.prune()
                        ? new Item(
                                Subscription.TYPE,
                                orphan.requireSubscription(),
                                "a dependency whose API still has objects, or that serves one that has")
                        : Item.of(Subscription.TYPE, orphan.requireSubscription())
                                .keptWithout(RemovalOption.PRUNE, "a dependency that nothing else needs"))
                .toList();
        Optional<String> refusal = Optional.of(needs.brokenWithout(leaving))
                .filter(broken -> !broken.isEmpty())
                .map(broken -> String.join("; ", broken) + ". Uninstall what needs it first");
        return new Departure(leaving, staying, apis(kube, removal, leaving, staying), kept, refusal, notes);
    }

    private static List<Api> apis(
            Kube kube, Removal removal, List<InstalledOperator> leaving, List<InstalledOperator> staying) {
        try {
            return Api.of(kube, leaving, staying);
        } catch (ApiException e) {
            if (!e.isForbidden() || removal.deleteOperands()) {
                throw e;
            }
            return List.of();
        }
    }

    private static boolean hasObjects(Kube kube, InstalledOperator operator, Needs needs) {
        return Api.of(kube, List.of(operator), needs.without(List.of(operator))).stream()
                .anyMatch(api -> api.objects(kube).stream().anyMatch(item -> api.isLeftBehind(item.object())));
    }

    /** Every Subscription to its package goes, or one would install it again. */
    private static Stream<InstalledOperator> find(
            Kube kube, String namespace, String name, List<InstalledOperator> all) {
        List<InstalledOperator> here = all.stream()
                .filter(operator -> operator.namespace().equals(namespace))
                .toList();
        return InstalledOperator.named(here, name)
                .map(found ->
                        here.stream().filter(operator -> operator.packageName().equals(found.packageName())))
                .or(() -> remains(kube, namespace, name).map(Stream::of))
                .orElseThrow(() -> InstalledOperator.unknown(kube, namespace, name));
    }

    /** An uninstall that was interrupted may leave what {@code install} made, and one that finished may have left CRDs. */
    private static Optional<InstalledOperator> remains(Kube kube, String namespace, String packageName) {
        String label = ComponentLabel.of(packageName, namespace);
        try {
            boolean left = ComponentLabel.isValid(label)
                    && (ComponentLabel.operator(label)
                                    .flatMap(name -> kube.get(Operator.TYPE, Key.cluster(name)))
                                    .isPresent()
                            || !Belongings.list(kube, Types.CRD, Selection.ALL.labelled(label))
                                    .isEmpty()
                            || Stream.of(CatalogSource.TYPE, OperatorGroup.TYPE)
                                    .flatMap(type -> Belongings.list(kube, type, Selection.in(namespace)).stream())
                                    .anyMatch(made -> Marks.isFor(made.object(), packageName)));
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
