package dev.jolm.engine.subscription;

import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import java.util.List;

/** One or more Subscriptions that depend on each other and so share an InstallPlan, sorted by name. */
public record ResolvedSubscriptionGroup(List<ResolvedSubscription> members, GroupResolutionOutcome outcome) {
    public List<Subscription> subscriptions() {
        return members.stream().map(ResolvedSubscription::subscription).toList();
    }

    public boolean includes(String subscription) {
        return members.stream().anyMatch(member -> member.name().equals(subscription));
    }

    /** One of its choices as an InstallPlan records it. */
    public ResolvedRelease release(SelectedBundle choice, BundleRef bundle) {
        return new ResolvedRelease(
                bundle.converting(
                        Subscription.converts(subscriptions(), choice.bundle().packageName())),
                choice.channel(),
                choice.replaces(),
                CsvPropertiesAnnotation.write(choice.bundle().properties()),
                choice.requirements().isEmpty(),
                choice.rollback());
    }
}
