package dev.jolm.client.install;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.ObjectKey;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.InstalledOperatorDependencyGraph;
import dev.jolm.kube.KubeClient;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Several operators to upgrade, dependencies first. Each change is prepared only when its turn comes. */
public final class UpgradeQueue {
    private final UpgradePreparer preparer;
    private final UpgradePreparer.UpgradeRequest request;
    private final Deque<InstalledOperator> waiting;
    private final Set<ObjectKey> postponed = new HashSet<>();
    private @Nullable InstalledOperator current;

    /**
     * @param namespace empty for all namespaces
     * @param names Subscriptions, packages or CSVs; empty for every outdated operator
     * @throws InputException if a name matches no operator with a Subscription
     */
    public UpgradeQueue(KubeClient kube, String namespace, List<String> names, UpgradePreparer.UpgradeRequest request) {
        this.preparer = new UpgradePreparer(kube);
        this.request = request;
        List<InstalledOperator> all = InstalledOperator.all(kube, namespace);
        List<InstalledOperator> selected = names.isEmpty()
                ? all.stream().filter(InstalledOperator::isOutdated).toList()
                : names.stream()
                        .flatMap(name -> named(kube, namespace, all, name).stream())
                        .toList();
        this.waiting = new ArrayDeque<>(new InstalledOperatorDependencyGraph(all).providersFirst(selected));
    }

    /** The operators that no change has covered yet. */
    public List<InstalledOperator> remaining() {
        return List.copyOf(waiting);
    }

    /** The operator that the last call of {@link #next} was for, even if it threw. */
    public InstalledOperator current() {
        return requireNonNull(current);
    }

    /** The next change, which can cover several operators of one namespace. The queue must not be empty. */
    public PreparedOperatorChange next() {
        while (true) {
            InstalledOperator operator = waiting.remove();
            current = operator;
            PreparedOperatorChange change = preparer.upgrade(
                    operator.key(), waiting.stream().map(InstalledOperator::key).toList(), request);
            // The order knows only what the installed releases need. A new release may need another's upgrade too.
            if (change.preview().changesNothing()
                    && waiting.stream()
                            .anyMatch(other -> !postponed.contains(other.key())
                                    && !other.namespace().equals(operator.namespace()))
                    && postponed.add(operator.key())) {
                waiting.add(operator);
                continue;
            }
            waiting.removeIf(other -> other.namespace().equals(operator.namespace())
                    && SubscriptionChangeGoal.destination(change.preview(), other.packageName())
                            .isPresent());
            return change;
        }
    }

    /** The match in each namespace that has one. */
    private static List<InstalledOperator> named(
            KubeClient kube, String namespace, List<InstalledOperator> all, String name) {
        List<InstalledOperator> found = all.stream()
                .collect(Collectors.groupingBy(InstalledOperator::namespace, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(own -> InstalledOperator.named(own, name).stream())
                .toList();
        if (found.isEmpty()) {
            throw InstalledOperator.unknown(kube, namespace, name);
        }
        found.forEach(InstalledOperator::requireSubscription);
        return found;
    }
}
