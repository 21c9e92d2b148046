package dev.jolm.client.uninstall;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.uninstall.UninstallPlanEntry.RemovalOption;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;

/** Selects which CRDs and custom resources of the uninstalled operators are deleted and which are kept. */
final class OperandDeletionSelector {
    private final KubeClient kube;
    private final UninstallRequest uninstallRequest;
    private final List<CrdUsage> ownedCrds;

    OperandDeletionSelector(KubeClient kube, UninstallRequest uninstallRequest, List<CrdUsage> ownedCrds) {
        this.kube = kube;
        this.uninstallRequest = uninstallRequest;
        this.ownedCrds = ownedCrds;
    }

    List<UninstallPlanEntry> crdsToDelete() {
        return ownedCrds.stream()
                .filter(this::toDelete)
                .map(ownedCrd -> UninstallPlanEntry.of(BuiltInTypes.CRD, ownedCrd.crd()))
                .toList();
    }

    /** Lists them again on each call, because users and operators can create more at any time. */
    List<UninstallPlanEntry> objectsToDelete() {
        if (!uninstallRequest.deleteOperands()) {
            return List.of();
        }
        return ownedCrds.stream()
                .flatMap(ownedCrd -> ownedCrd.objects(kube).stream().filter(item -> toDelete(ownedCrd, item)))
                .toList();
    }

    List<UninstallPlanEntry> itemsToKeep() {
        List<UninstallPlanEntry> staying = new ArrayList<>();
        for (CrdUsage ownedCrd : ownedCrds) {
            if (!toDelete(ownedCrd)) {
                staying.add(ownedCrd.remainingUser()
                        .map(keeper -> new UninstallPlanEntry(BuiltInTypes.CRD, ownedCrd.crd(), usedBy(keeper)))
                        .orElseGet(() -> UninstallPlanEntry.of(BuiltInTypes.CRD, ownedCrd.crd())
                                .keptWithout(RemovalOption.DELETE_CRDS, "")));
                visibleObjects(ownedCrd).stream()
                        .filter(item -> !toDelete(ownedCrd, item))
                        .forEach(item -> staying.add(kept(ownedCrd, item)));
            }
        }
        return staying;
    }

    /** Objects that are kept need not be readable. Listing fails when a conversion webhook is down, for example. */
    private List<UninstallPlanEntry> visibleObjects(CrdUsage ownedCrd) {
        try {
            return ownedCrd.objects(kube);
        } catch (ApiException e) {
            if (uninstallRequest.deleteOperands()) {
                throw e;
            }
            return List.of();
        }
    }

    private boolean toDelete(CrdUsage ownedCrd) {
        return uninstallRequest.deleteCrds() && ownedCrd.remainingUser().isEmpty();
    }

    private boolean toDelete(CrdUsage ownedCrd, UninstallPlanEntry item) {
        return toDelete(ownedCrd) || (uninstallRequest.deleteOperands() && ownedCrd.isLeftBehind(item.object()));
    }

    private static UninstallPlanEntry kept(CrdUsage ownedCrd, UninstallPlanEntry item) {
        if (!ownedCrd.isLeftBehind(item.object())) {
            return ownedCrd.remainingUser().isPresent()
                    ? new UninstallPlanEntry(item.type(), item.object(), "not managed only by this installation")
                    : item.keptWithout(RemovalOption.DELETE_CRDS, "not known to be managed by this installation");
        }
        return item.keptWithout(
                RemovalOption.DELETE_OPERANDS,
                item.object().finalizers().isEmpty()
                        ? ""
                        : "has finalizers that nothing will handle once the operator is removed");
    }

    static String usedBy(InstalledOperator other) {
        return other.packageName() + " in namespace " + other.namespace() + " uses it";
    }
}
