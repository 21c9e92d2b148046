package dev.jolm.admin.uninstall;

import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.admin.uninstall.Item.RemovalOption;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.Types;
import java.util.ArrayList;
import java.util.List;

/** The CRDs of the operators that leave, and their objects: which go and which stay. */
final class Operands {
    private final Kube kube;
    private final Removal removal;
    private final List<Api> apis;

    Operands(Kube kube, Removal removal, List<Api> apis) {
        this.kube = kube;
        this.removal = removal;
        this.apis = apis;
    }

    List<Item> crdsThatGo() {
        return apis.stream()
                .filter(this::goes)
                .map(api -> Item.of(Types.CRD, api.crd()))
                .toList();
    }

    /** Reads them anew, since people and operators may add to them at any time. */
    List<Item> objectsThatGo() {
        if (!removal.deleteOperands()) {
            return List.of();
        }
        return apis.stream()
                .flatMap(api -> api.objects(kube).stream().filter(item -> goes(api, item)))
                .toList();
    }

    List<Item> staying() {
        List<Item> staying = new ArrayList<>();
        for (Api api : apis) {
            if (!goes(api)) {
                staying.add(api.keeper()
                        .map(keeper -> new Item(Types.CRD, api.crd(), usedBy(keeper)))
                        .orElseGet(() -> Item.of(Types.CRD, api.crd()).keptWithout(RemovalOption.DELETE_CRDS, "")));
                visibleObjects(api).stream()
                        .filter(item -> !goes(api, item))
                        .forEach(item -> staying.add(kept(api, item)));
            }
        }
        return staying;
    }

    /** Objects that are not to be touched need not be readable, as they are not when a conversion webhook is down. */
    private List<Item> visibleObjects(Api api) {
        try {
            return api.objects(kube);
        } catch (ApiException e) {
            if (removal.deleteOperands()) {
                throw e;
            }
            return List.of();
        }
    }

    private boolean goes(Api api) {
        return removal.deleteCrds() && api.keeper().isEmpty();
    }

    private boolean goes(Api api, Item item) {
        return goes(api) || (removal.deleteOperands() && api.isLeftBehind(item.object()));
    }

    private static Item kept(Api api, Item item) {
        if (!api.isLeftBehind(item.object())) {
            return api.keeper().isPresent()
                    ? new Item(item.type(), item.object(), "not served by this installation alone")
                    : item.keptWithout(RemovalOption.DELETE_CRDS, "not known to be served by this installation");
        }
        return item.keptWithout(
                RemovalOption.DELETE_OPERANDS,
                item.object().finalizers().isEmpty()
                        ? ""
                        : "has finalizers that nothing will run once the operator is gone");
    }

    static String usedBy(InstalledOperator other) {
        return other.packageName() + " in namespace " + other.namespace() + " uses it";
    }
}
