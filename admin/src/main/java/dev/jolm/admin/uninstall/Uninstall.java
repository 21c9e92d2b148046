package dev.jolm.admin.uninstall;

import static java.util.stream.Collectors.toSet;

import dev.jolm.admin.install.GitOps;
import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.admin.rights.Rights;
import dev.jolm.admin.uninstall.UninstallResult.Ending;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An uninstall that is prepared: what would go and stay. Nothing has changed until it is carried out. */
public final class Uninstall {
    /** An operator may make anew what was deleted, and must not keep the uninstall busy for ever. */
    private static final int MOST_OPERAND_ROUNDS = 4;

    private static final String MANAGER_GONE = "The manager removes that; see that it runs, and run this again";
    private static final String RUN_AGAIN = "Run this again to go on";

    private final Kube kube;
    private final Removal removal;
    private final String namespace;
    private final Departure departure;
    private final Belongings belongings;
    private final Operands operands;
    private final List<Item> parts;
    private final List<Item> goes = new ArrayList<>();
    private final List<Item> stays = new ArrayList<>();

    private Uninstall(Kube kube, Removal removal) {
        this.kube = kube;
        this.removal = removal;
        this.namespace = removal.namespace();
        this.departure = Departure.of(kube, removal);
        this.belongings = new Belongings(kube, namespace, departure.leaving(), departure.staying());
        this.operands = new Operands(kube, removal, departure.apis());
        this.parts = belongings.parts();
        Stream.of(
                        operands.objectsThatGo(),
                        belongings.subscriptions(),
                        belongings.plans(),
                        belongings.csvs(),
                        parts,
                        belongings.userRoles(departure.apis()),
                        operands.crdsThatGo(),
                        belongings.setting(),
                        belongings.operators(),
                        departure.keptDependencies(),
                        operands.staying())
                .flatMap(List::stream)
                .forEach(item -> (item.note().isEmpty() ? goes : stays).add(item));
    }

    /**
     * Only reads.
     *
     * @throws InputException if nothing is left of an operator of that name
     */
    public static Uninstall prepare(Kube kube, Removal removal) {
        return new Uninstall(kube, removal);
    }

    /** The packages that go: those asked for, then pruned dependencies. */
    public List<String> packages() {
        return departure.leaving().stream().map(InstalledOperator::packageName).toList();
    }

    /** In the order of their removal. */
    public List<Item> goes() {
        return List.copyOf(goes);
    }

    /** Each with the reason. The namespace stays too. */
    public List<Item> stays() {
        return List.copyOf(stays);
    }

    /** Why it must not go ahead, and the remedy. */
    public Optional<String> refusal() {
        return departure.refusal();
    }

    /** What the caller's rights kept from being checked, and which GitOps tool would undo it. */
    public List<String> notes() {
        return Stream.concat(
                        departure.notes().stream(),
                        belongings.subscriptions().stream().flatMap(item -> GitOps.warning(item.object()).stream()))
                .toList();
    }

    /** Reports each step on the calling thread. */
    public UninstallResult carryOut(Duration timeout, Consumer<UninstallEvent> listener) throws InterruptedException {
        if (refusal().isPresent()) {
            return new UninstallResult(Ending.Refused, refusal().get());
        }
        // Any time may have passed since the list was shown.
        if (!Departure.of(kube, removal).agreesWith(departure)) {
            throw ApiException.conflict(
                    "other operators have come or gone since the list was made, so nothing was changed; try again");
        }
        var sweep = new Sweep(kube, timeout, listener);
        try {
            removeOperands(sweep);
            removeOperators(sweep);
            // Listed anew, since the manager makes these some time after an install.
            sweep.hasten(belongings.userRoles(departure.apis()), RUN_AGAIN);
            removeCrds(sweep);
            removeSetting(sweep);
            sweep.hasten(belongings.operators(), RUN_AGAIN);
            return new UninstallResult(Ending.Succeeded, "");
        } catch (TimeoutException e) {
            return new UninstallResult(Ending.TimedOut, String.valueOf(e.getMessage()));
        }
    }

    /** Those with finalizers first, since what runs these may itself be an operand. */
    private void removeOperands(Sweep sweep) throws InterruptedException, TimeoutException {
        String remedy = "The operator was kept, so that it can run its finalizers: see 'jolm why -n " + namespace
                + "' and its log, or remove the finalizers yourself. Then run this again";
        for (int round = 0; round < MOST_OPERAND_ROUNDS; round++) {
            Map<Boolean, List<Item>> objects = operands.objectsThatGo().stream()
                    .collect(Collectors.partitioningBy(
                            item -> item.object().finalizers().isEmpty()));
            if (objects.values().stream().allMatch(List::isEmpty)) {
                return;
            }
            sweep.remove(objects.getOrDefault(false, List.of()), remedy);
            sweep.remove(objects.getOrDefault(true, List.of()), remedy);
        }
    }

    /** Subscriptions and plans first, or they would bring the CSVs back. */
    private void removeOperators(Sweep sweep) throws InterruptedException, TimeoutException {
        List<Item> plans = belongings.plans();
        sweep.remove(belongings.subscriptions(), RUN_AGAIN);
        sweep.hasten(plans, RUN_AGAIN);
        List<Item> copies = belongings.copies();
        for (List<Item> csvs = csvsNow(); !csvs.isEmpty(); csvs = csvsNow()) {
            sweep.remove(csvs, MANAGER_GONE);
        }
        sweep.hasten(going(parts), RUN_AGAIN);
        sweep.awaitGone(copies, MANAGER_GONE);
    }

    /** Dependents first. A plan that was running may have made another CSV since this was prepared. */
    private List<Item> csvsNow() {
        List<String> packages = packages();
        List<InstalledOperator> now = InstalledOperator.all(kube, namespace);
        for (InstalledOperator operator : now) {
            if (operator.subscription().isPresent() && packages.contains(operator.packageName())) {
                throw ApiException.conflict(
                        "Subscription " + operator.key()
                                + " was made again at once; remove it from what applies it, such as a GitOps tool, and run this again");
            }
        }
        return now.stream()
                .sorted(Comparator.comparing(operator -> packages.indexOf(operator.packageName())))
                .flatMap(operator -> operator.csvs().stream()
                        .filter(csv -> packages.contains(operator.packageName())
                                || departure.leaving().stream().anyMatch(left -> left.has(csv.name()))))
                .map(csv -> Item.of(ClusterServiceVersion.TYPE, csv))
                .toList();
    }

    /** Finalizers may have taken minutes, in which someone may have installed an operator that has a stake in them. */
    private void removeCrds(Sweep sweep) throws InterruptedException, TimeoutException {
        List<Item> crds = operands.crdsThatGo();
        if (crds.isEmpty()) {
            return;
        }
        for (Api api : Api.of(kube, departure.leaving(), InstalledOperator.all(kube, ""))) {
            if (api.keeper().isPresent()
                    && crds.stream().anyMatch(crd -> crd.name().equals(api.crd().name()))) {
                throw ApiException.conflict(
                        "no CRD was deleted, for " + api.crd().name() + " is needed again: "
                                + Operands.usedBy(api.keeper().get()) + ". " + RUN_AGAIN);
            }
        }
        sweep.remove(crds, "A CRD goes with the last of its objects; see to their finalizers");
    }

    /** Someone may have installed another operator beside it meanwhile. */
    private void removeSetting(Sweep sweep) throws InterruptedException, TimeoutException {
        var now = new Belongings(kube, namespace, departure.leaving(), InstalledOperator.all(kube, namespace));
        Set<String> listed = goes.stream().map(item -> item.object().uid()).collect(toSet());
        sweep.remove(
                going(now.setting()).stream()
                        .filter(item -> listed.contains(item.object().uid()))
                        .toList(),
                RUN_AGAIN);
    }

    private static List<Item> going(List<Item> items) {
        return items.stream().filter(item -> item.note().isEmpty()).toList();
    }

    /** A sentence for each right that any uninstall in the namespace takes, and the caller lacks. */
    public static List<String> lacks(Rights rights, String namespace) {
        return Stream.of(Subscription.TYPE, ClusterServiceVersion.TYPE)
                .flatMap(type -> rights.lack("delete", type, namespace).stream())
                .toList();
    }
}
