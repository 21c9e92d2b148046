package dev.jolm.planner.subscription;

import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Release;
import dev.jolm.resolver.Choice;
import dev.jolm.resolver.Outcome;
import java.util.List;

/** Subscriptions that depend on one another and so share an InstallPlan: at least one, by name. */
public record ResolvedGroup(List<ResolvedSubscription> members, Outcome outcome) {
    public List<Subscription> subscriptions() {
        return members.stream().map(ResolvedSubscription::subscription).toList();
    }

    public boolean includes(String subscription) {
        return members.stream().anyMatch(member -> member.name().equals(subscription));
    }

    /** One of its choices as an InstallPlan records it. */
    public Release release(Choice choice, BundleRef bundle) {
        return new Release(
                bundle.converting(
                        Subscription.converts(subscriptions(), choice.bundle().packageName())),
                choice.channel(),
                choice.replaces(),
                PropertiesAnnotation.write(choice.bundle().properties()),
                choice.requirements().isEmpty(),
                choice.rollback());
    }
}
