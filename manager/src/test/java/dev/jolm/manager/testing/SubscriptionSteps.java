package dev.jolm.manager.testing;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** What an administrator watches and does on a tenant's Subscriptions and plans. */
public final class SubscriptionSteps {
    private SubscriptionSteps() {}

    /** Waits until the bundle's Subscription is ready with exactly this release. */
    public static Subscription awaitReady(Tenant tenant, TestBundle bundle) {
        return Subscription.of(tenant.eventually(
                        Subscription.TYPE,
                        bundle.packageName(),
                        found -> assertThat(summary(found.rawCondition("Ready")))
                                .startsWith("True/Succeeded: " + bundle.name() + " is running"))
                .json());
    }

    /** Waits until the condition, as {@code status/reason: message}, holds each of these fragments. */
    public static Subscription awaitCondition(Tenant tenant, TestBundle bundle, String type, String... fragments) {
        return Subscription.of(tenant.eventually(
                        Subscription.TYPE,
                        bundle.packageName(),
                        found -> assertThat(summary(found.rawCondition(type)))
                                .as("%s of %s", type, found.json().path("status"))
                                .contains(fragments))
                .json());
    }

    public static void awaitNoCondition(Tenant tenant, TestBundle bundle, String type) {
        tenant.eventually(
                Subscription.TYPE,
                bundle.packageName(),
                found -> assertThat(found.rawCondition(type)).as(type).isEmpty());
    }

    public static List<InstallPlan> plans(Tenant tenant) {
        return tenant.list(InstallPlan.TYPE).stream()
                .map(plan -> InstallPlan.of(plan.json()))
                .sorted(comparing(plan -> plan.spec().generation()))
                .toList();
    }

    public static InstallPlan awaitPlan(Tenant tenant, TestBundle bundle, InstallPlanPhase phase) {
        var found = new AtomicReference<InstallPlan>();
        await().untilAsserted(() -> assertThat(plans(tenant)).anySatisfy(plan -> {
            assertThat(plan.spec().clusterServiceVersionNames()).contains(bundle.name());
            assertThat(plan.status().phase()).isEqualTo(phase.name());
            found.set(plan);
        }));
        return found.get();
    }

    /** Sets an annotation of the bundle's Subscription; null removes it. */
    public static void annotate(Tenant tenant, TestBundle bundle, String key, String value) {
        tenant.patch(
                Subscription.TYPE,
                bundle.packageName(),
                "metadata: {annotations: {%s: %s}}".formatted(key, value == null ? "null" : "'" + value + "'"));
    }

    public static void approve(Tenant tenant, InstallPlan plan) {
        tenant.patch(InstallPlan.TYPE, plan.name(), "spec: {approved: true}");
    }

    public static void uninstall(Tenant tenant, TestBundle bundle) {
        tenant.delete(Subscription.TYPE, bundle.packageName());
        ManagerExtension.settle();
        tenant.delete(ClusterServiceVersion.TYPE, bundle.name());
        tenant.awaitGone(ClusterServiceVersion.TYPE, bundle.name());
    }

    private static String summary(JsonNode condition) {
        return condition.path("status").asText() + "/"
                + condition.path("reason").asText() + ": "
                + condition.path("message").asText();
    }
}
