package dev.jolm.client.install;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Prepares the approval of a pending InstallPlan, without writing anything. */
public final class InstallPlanApprovalPreparer {
    private final KubeClient kube;

    public InstallPlanApprovalPreparer(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * The returned change approves exactly this InstallPlan, and no later one.
     *
     * @param name an InstallPlan, Subscription, package or CSV; empty for the only InstallPlan awaiting approval
     * @return empty if no matching InstallPlan is awaiting approval
     * @throws InputException if nothing has that name, or several InstallPlans are awaiting approval
     */
    public Optional<PreparedOperatorChange> prepare(String namespace, String name) {
        List<InstalledOperator> operators = InstalledOperator.all(kube, namespace);
        List<InstallPlan> plans = kube.list(InstallPlan.TYPE, ListOptions.in(namespace)).stream()
                .map(found -> InstallPlan.of(found.json()))
                .toList();
        Optional<InstalledOperator> named = InstalledOperator.named(operators, name);
        List<InstallPlan> matching = plans.stream()
                .filter(plan -> name.isEmpty()
                        || plan.name().equals(name)
                        || plan.spec().clusterServiceVersionNames().contains(name)
                        || named.filter(operator -> owns(operator, plan)).isPresent())
                .toList();
        if (matching.isEmpty() && named.isEmpty() && !name.isEmpty()) {
            throw InstalledOperator.unknown(kube, namespace, name);
        }
        List<InstallPlan> waiting =
                matching.stream().filter(InstallPlan::awaitsApproval).toList();
        if (waiting.size() > 1) {
            throw new InputException(waiting.size() + " InstallPlans are waiting for approval in namespace " + namespace
                    + "; specify one: "
                    + waiting.stream()
                            .map(plan -> plan.name() + " ("
                                    + UntrustedTextFormatter.list(plan.spec().clusterServiceVersionNames(), 3) + ")")
                            .collect(joining(", ")));
        }
        return waiting.stream().findFirst().map(plan -> prepare(plan, named, operators));
    }

    private PreparedOperatorChange prepare(
            InstallPlan plan, Optional<InstalledOperator> named, List<InstalledOperator> operators) {
        ChangePreview preview = new PreviewClient(kube).of(plan);
        Subscription subscription = Stream.concat(named.stream(), operators.stream())
                .filter(operator -> owns(operator, plan))
                .min(comparing(operator -> SubscriptionChangeGoal.destination(preview, operator.packageName())
                        .isEmpty()))
                .orElseThrow(() -> new InputException(plan.describe()
                        + " is not owned by a Subscription; approve it with kubectl by setting spec.approved"))
                .requireSubscription();
        List<PlannedClusterWrite> edits = preview.plans().stream()
                .map(shown -> new PlannedClusterWrite(
                        "approve " + plan.describe(), Optional.empty(), writer -> approve(writer, plan, shown)))
                .toList();
        return new PreparedOperatorChange(
                kube,
                subscription,
                List.of(),
                edits,
                preview,
                Optional.of(SubscriptionChangeGoal.watching(
                        preview, subscription.spec().name())),
                preview.plans().stream().findFirst());
    }

    private static void approve(KubeClient writer, InstallPlan plan, InstallPlanPreview shown) {
        InstallPlanApprover.approve(writer, plan, shown).ifPresent(changed -> {
            throw ApiException.conflict(plan.describe() + " differs from what was reviewed, so nothing was approved: "
                    + changed + "; review it again");
        });
    }

    private static boolean owns(InstalledOperator operator, InstallPlan plan) {
        return operator.subscription()
                .filter(subscription ->
                        plan.owners().stream().anyMatch(owner -> owner.uid().equals(subscription.uid())))
                .isPresent();
    }
}
