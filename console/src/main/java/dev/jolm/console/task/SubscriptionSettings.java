package dev.jolm.console.task;

import dev.jolm.api.RemovedApi;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.install.InstallRequest;
import dev.jolm.console.http.FormFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The choices that both the install form and an operator's settings page offer. */
public record SubscriptionSettings(boolean manual, boolean holdsNewPermissions, boolean rollsBack, boolean converts) {
    public static final SubscriptionSettings DEFAULT = new SubscriptionSettings(false, false, false, false);

    public static SubscriptionSettings of(FormFields form) {
        return new SubscriptionSettings(
                form.get("approval").equals(InstallPlan.MANUAL),
                form.has("hold"),
                form.has("rollback"),
                form.has("convert"));
    }

    public static SubscriptionSettings of(Subscription subscription) {
        return new SubscriptionSettings(
                subscription.needsApproval(),
                UpgradeAnnotations.holdsNewPermissions(subscription),
                UpgradeAnnotations.deadline(subscription).isPresent(),
                Subscription.converts(List.of(subscription), subscription.spec().name()));
    }

    /** Requests only what differs from the current settings, so that another spelling of the same choice is kept. */
    public InstallRequest applyTo(InstallRequest request, SubscriptionSettings current) {
        Map<String, String> wanted = annotations();
        Map<String, String> had = current.annotations();
        InstallRequest result = manual == current.manual
                ? request
                : request.approved(manual ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC);
        for (Map.Entry<String, String> entry : wanted.entrySet()) {
            if (!entry.getValue().equals(had.get(entry.getKey()))) {
                result = entry.getValue().isEmpty()
                        ? result.withoutAnnotation(entry.getKey())
                        : result.annotated(entry.getKey(), entry.getValue());
            }
        }
        return result;
    }

    private Map<String, String> annotations() {
        Map<String, String> annotations = new LinkedHashMap<>();
        annotations.put(UpgradeAnnotations.HOLD_NEW_PERMISSIONS, holdsNewPermissions ? "true" : "");
        annotations.put(UpgradeAnnotations.ON_FAILURE, rollsBack ? UpgradeAnnotations.ROLLBACK : "");
        annotations.put(RemovedApi.CONVERT, converts ? "true" : "");
        return annotations;
    }
}
