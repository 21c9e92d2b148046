package dev.jolm.engine.upstream;

import dev.jolm.api.Json;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The part of an unfinished upstream OLM InstallPlan that is kept. Upstream creates one InstallPlan per namespace, and
 * jolm one per group of interdependent operators. An InstallPlan that awaits approval therefore keeps one group, and
 * the rest are planned again.
 *
 * @param releases dependencies first
 */
public record PendingUpstreamInstallPlan(InstallPlan plan, List<UpstreamInstallPlanBundle> releases) {
    /**
     * Empty unless a Subscription is waiting for the InstallPlan. Upstream never retries a failed one, so it is planned
     * again.
     */
    public static Optional<PendingUpstreamInstallPlan> of(InstallPlan plan, List<Subscription> subscriptions) {
        boolean awaited = !plan.isDeleting()
                && (plan.isIn(InstallPlanPhase.RequiresApproval) || plan.isIn(InstallPlanPhase.Installing))
                && subscriptions.stream()
                        .anyMatch(one -> one.text("/status/installPlanRef/name").equals(plan.name()));
        List<UpstreamInstallPlanBundle> all = awaited ? UpstreamInstallPlanBundle.of(plan) : List.of();
        if (all.isEmpty()) {
            return Optional.empty();
        }
        List<UpstreamInstallPlanBundle> kept = plan.spec().approved() ? all : firstGroup(all, subscriptions);
        List<UpstreamInstallPlanBundle> ordered = new ArrayList<>();
        Set<UpstreamInstallPlanBundle> seen = new HashSet<>();
        kept.forEach(release -> order(release, kept, seen, ordered));
        return Optional.of(new PendingUpstreamInstallPlan(plan, ordered));
    }

    /** Prefers the group of a Subscription with Manual approval, because that is what the user is asked to approve. */
    private static List<UpstreamInstallPlanBundle> firstGroup(
            List<UpstreamInstallPlanBundle> all, List<Subscription> subscriptions) {
        UpstreamInstallPlanBundle first = all.stream()
                .filter(release -> subscriptions.stream().anyMatch(one -> release.isFor(one) && one.needsApproval()))
                .findFirst()
                .orElse(all.get(0));
        Predicate<UpstreamInstallPlanBundle> unsubscribed =
                release -> subscriptions.stream().noneMatch(release::isFor);
        List<UpstreamInstallPlanBundle> group = new ArrayList<>(List.of(first));
        for (int i = 0; i < group.size(); i++) {
            UpstreamInstallPlanBundle member = group.get(i);
            group.addAll(all.stream()
                    .filter(other -> !group.contains(other)
                            && (member.needs(other)
                                    || other.needs(member)
                                    || (member.hasConstraints() && unsubscribed.test(other))))
                    .toList());
        }
        return group;
    }

    private static void order(
            UpstreamInstallPlanBundle release,
            List<UpstreamInstallPlanBundle> all,
            Set<UpstreamInstallPlanBundle> seen,
            List<UpstreamInstallPlanBundle> ordered) {
        if (seen.add(release)) {
            all.stream().filter(release::needs).forEach(needed -> order(needed, all, seen, ordered));
            ordered.add(release);
        }
    }

    public List<String> names() {
        return releases.stream().map(UpstreamInstallPlanBundle::name).toList();
    }

    /** The channel of the Subscription that the InstallPlan would create for a dependency. */
    public String channelOf(UpstreamInstallPlanBundle dependency) {
        return plan.status().plan().stream()
                .map(InstallPlan.Step::resource)
                .filter(step -> step.kind().equals(Subscription.TYPE.kind()))
                .map(step -> Json.parse(step.manifest()).path("spec"))
                .filter(spec -> spec.path("name").asText().equals(dependency.packageName()))
                .map(spec -> spec.path("channel").asText())
                .findFirst()
                .orElse("");
    }
}
