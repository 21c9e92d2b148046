package dev.jolm.client.uninstall;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.GitOpsDetector;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.uninstall.UninstallResult.Ending;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A prepared uninstall: what would be deleted and kept. Nothing is written until it is executed. */
public final class UninstallPlan {
    /** An operator may recreate deleted objects, which must not keep the uninstall running forever. */
    private static final int MAX_OPERAND_ROUNDS = 4;

    private static final String CHECK_MANAGER = "The manager removes these; check that it is running";
    private static final String COPIES_REMAIN =
            "Everything else is uninstalled. The manager keeps trying to delete these copies; check the admission webhooks of their namespaces, and that it is running";
    private static final String CHECK_FINALIZERS = "Check the controller that owns its finalizers";

    private final KubeClient kube;
    private final UninstallRequest uninstallRequest;
    private final String namespace;
    private final OperatorsToUninstall uninstallSelection;
    private final OperatorResourceFinder ownedResources;
    private final OperandDeletionSelector operandSelection;
    private final List<UninstallPlanEntry> parts;
    private final List<UninstallPlanEntry> toDelete = new ArrayList<>();
    private final List<UninstallPlanEntry> toKeep = new ArrayList<>();

    private UninstallPlan(KubeClient kube, UninstallRequest uninstallRequest) {
        this.kube = kube;
        this.uninstallRequest = uninstallRequest;
        this.namespace = uninstallRequest.namespace();
        this.uninstallSelection = OperatorsToUninstall.of(kube, uninstallRequest);
        this.ownedResources =
                new OperatorResourceFinder(kube, namespace, uninstallSelection.leaving(), uninstallSelection.staying());
        this.operandSelection = new OperandDeletionSelector(kube, uninstallRequest, uninstallSelection.apis());
        this.parts = ownedResources.components();
        Stream.of(
                        operandSelection.objectsToDelete(),
                        ownedResources.subscriptions(),
                        ownedResources.plans(),
                        ownedResources.csvs(),
                        parts,
                        ownedResources.userRoles(uninstallSelection.apis()),
                        operandSelection.crdsToDelete(),
                        ownedResources.installObjects(),
                        ownedResources.operators(),
                        uninstallSelection.keptDependencies(),
                        operandSelection.itemsToKeep())
                .flatMap(List::stream)
                .forEach(item -> (item.note().isEmpty() ? toDelete : toKeep).add(item));
    }

    /**
     * Writes nothing.
     *
     * @throws InputException if nothing remains of an operator with that name
     */
    public static UninstallPlan prepare(KubeClient kube, UninstallRequest uninstallRequest) {
        return new UninstallPlan(kube, uninstallRequest);
    }

    /** The packages to uninstall: the requested ones, then pruned dependencies. */
    public List<String> packages() {
        return uninstallSelection.leaving().stream()
                .map(InstalledOperator::packageName)
                .toList();
    }

    /** In deletion order. */
    public List<UninstallPlanEntry> toDelete() {
        return List.copyOf(toDelete);
    }

    /** Each has a reason. The namespace is always kept. */
    public List<UninstallPlanEntry> toKeep() {
        return List.copyOf(toKeep);
    }

    /** Why the uninstall is blocked, and the remedy. */
    public Optional<String> refusal() {
        return uninstallSelection.refusal();
    }

    /** What could not be checked with the caller's permissions, and which GitOps tool would revert the uninstall. */
    public List<String> notes() {
        return Stream.concat(
                        uninstallSelection.notes().stream(),
                        ownedResources.subscriptions().stream()
                                .flatMap(item -> GitOpsDetector.warning(item.object()).stream()))
                .toList();
    }

    /** Reports each step on the calling thread. */
    public UninstallResult execute(Duration timeout, Consumer<UninstallProgressEvent> listener)
            throws InterruptedException {
        if (refusal().isPresent()) {
            return new UninstallResult(Ending.Refused, refusal().get());
        }
        // The cluster may have changed since the list was shown.
        if (!OperatorsToUninstall.of(kube, uninstallRequest).agreesWith(uninstallSelection)) {
            throw ApiException.conflict(
                    "other operators were installed or removed since the list was made, so nothing was changed; try again");
        }
        var objectDeleter = new ObjectDeleter(kube, timeout, listener);
        try {
            removeOperands(objectDeleter);
            List<UninstallPlanEntry> copies = ownedResources.copies();
            removeOperators(objectDeleter);
            // List again, because the manager creates these some time after an install.
            objectDeleter.removeIfPermitted(
                    ownedResources.userRoles(uninstallSelection.apis()), item -> CHECK_FINALIZERS);
            removeCrds(objectDeleter);
            removeInstallObjects(objectDeleter);
            objectDeleter.removeIfPermitted(ownedResources.operators(), item -> CHECK_FINALIZERS);
            // Last, since another namespace's webhook can hold up its copy.
            objectDeleter.awaitGone(copies, item -> COPIES_REMAIN);
            return new UninstallResult(Ending.Succeeded, "");
        } catch (TimeoutException e) {
            return new UninstallResult(Ending.TimedOut, String.valueOf(e.getMessage()));
        }
    }

    /** Deletes objects with finalizers first, because the controller that handles them may itself be an operand. */
    private void removeOperands(ObjectDeleter objectDeleter) throws InterruptedException, TimeoutException {
        Function<UninstallPlanEntry, String> remedy =
                item -> "The operator was kept so that it can handle the finalizers: check 'jolm why -n " + namespace
                        + "' and its log. To skip its clean-up, which can leave things behind, run: kubectl patch "
                        + item.type().plural() + "." + item.type().gvk().group() + " "
                        + item.object().name()
                        + (item.type().namespaced() ? " -n " + item.object().namespace() : "")
                        + " --type merge -p '{\"metadata\":{\"finalizers\":null}}'";
        for (int round = 0; round < MAX_OPERAND_ROUNDS; round++) {
            Map<Boolean, List<UninstallPlanEntry>> objects = operandSelection.objectsToDelete().stream()
                    .collect(Collectors.partitioningBy(
                            item -> item.object().finalizers().isEmpty()));
            if (objects.values().stream().allMatch(List::isEmpty)) {
                return;
            }
            objectDeleter.remove(objects.getOrDefault(false, List.of()), remedy);
            objectDeleter.remove(objects.getOrDefault(true, List.of()), remedy);
        }
    }

    /** Deletes Subscriptions and InstallPlans first, because they would recreate the CSVs. */
    private void removeOperators(ObjectDeleter objectDeleter) throws InterruptedException, TimeoutException {
        List<UninstallPlanEntry> plans = ownedResources.plans();
        objectDeleter.remove(ownedResources.subscriptions(), item -> CHECK_FINALIZERS);
        objectDeleter.removeIfPermitted(plans, item -> CHECK_FINALIZERS);
        for (List<UninstallPlanEntry> csvs = csvsNow(); !csvs.isEmpty(); csvs = csvsNow()) {
            objectDeleter.remove(csvs, item -> CHECK_MANAGER);
        }
        objectDeleter.removeIfPermitted(deletable(parts), item -> CHECK_FINALIZERS);
    }

    /** Dependents first. A running InstallPlan may have created another CSV since the uninstall was prepared. */
    private List<UninstallPlanEntry> csvsNow() {
        List<String> packages = packages();
        List<InstalledOperator> now = InstalledOperator.all(kube, namespace);
        for (InstalledOperator operator : now) {
            if (operator.subscription().isPresent() && packages.contains(operator.packageName())) {
                throw ApiException.conflict(
                        "Subscription " + operator.key()
                                + " was recreated immediately; remove it from whatever applies it, such as a GitOps tool, and run this again");
            }
        }
        return now.stream()
                .sorted(Comparator.comparing(operator -> packages.indexOf(operator.packageName())))
                .flatMap(operator -> operator.csvs().stream()
                        .filter(csv -> packages.contains(operator.packageName())
                                || uninstallSelection.leaving().stream().anyMatch(left -> left.has(csv.name()))))
                .map(csv -> UninstallPlanEntry.of(ClusterServiceVersion.TYPE, csv))
                .toList();
    }

    /**
     * Checks again, because finalizers can take minutes and someone may have installed an operator that uses the CRDs.
     */
    private void removeCrds(ObjectDeleter objectDeleter) throws InterruptedException, TimeoutException {
        List<UninstallPlanEntry> crds = operandSelection.crdsToDelete();
        if (crds.isEmpty()) {
            return;
        }
        for (CrdUsage ownedCrd : CrdUsage.of(kube, uninstallSelection.leaving(), InstalledOperator.all(kube, ""))) {
            if (ownedCrd.remainingUser().isPresent()
                    && crds.stream()
                            .anyMatch(crd -> crd.name().equals(ownedCrd.crd().name()))) {
                throw ApiException.conflict("no CRD was deleted because "
                        + ownedCrd.crd().name() + " is needed again: "
                        + OperandDeletionSelector.usedBy(
                                ownedCrd.remainingUser().get()) + ". Run this again to continue");
            }
        }
        objectDeleter.remove(
                crds, crd -> "A CRD is deleted only after all its objects are gone; check their finalizers");
    }

    /** Checks again, because someone may have installed another operator in the namespace. */
    private void removeInstallObjects(ObjectDeleter objectDeleter) throws InterruptedException, TimeoutException {
        var now = new OperatorResourceFinder(
                kube, namespace, uninstallSelection.leaving(), InstalledOperator.all(kube, namespace));
        Set<String> listed = toDelete.stream().map(item -> item.object().uid()).collect(toSet());
        objectDeleter.remove(
                deletable(now.installObjects()).stream()
                        .filter(item -> listed.contains(item.object().uid()))
                        .toList(),
                item -> CHECK_FINALIZERS);
    }

    private static List<UninstallPlanEntry> deletable(List<UninstallPlanEntry> items) {
        return items.stream().filter(item -> item.note().isEmpty()).toList();
    }

    /** One sentence for each permission that an uninstall in the namespace needs and the caller does not have. */
    public static List<String> missingPermissions(AccessReviewer accessReviewer, String namespace) {
        return Stream.of(Subscription.TYPE, ClusterServiceVersion.TYPE)
                .flatMap(type -> accessReviewer.missingPermission("delete", type, namespace).stream())
                .toList();
    }
}
