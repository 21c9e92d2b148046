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
public record SubscriptionSettings(
        boolean manual,
        boolean holdsNewPermissions,
        boolean rollsBack,
        boolean converts,
        String patches,
        String imageRewrites) {
    public static final SubscriptionSettings DEFAULT = new SubscriptionSettings(false, false, false, false, "", "");

    public static SubscriptionSettings of(FormFields form) {
        return new SubscriptionSettings(
                form.get("approval").equals(InstallPlan.MANUAL),
                form.has("hold"),
                form.has("rollback"),
                form.has("convert"),
                lines(form.verbatim("patches")),
                lines(form.verbatim("rewrites")));
    }

    public static SubscriptionSettings of(Subscription subscription) {
        return new SubscriptionSettings(
                subscription.needsApproval(),
                UpgradeAnnotations.holdsNewPermissions(subscription),
                UpgradeAnnotations.deadline(subscription).isPresent(),
                Subscription.converts(List.of(subscription), subscription.spec().name()),
                lines(subscription.annotation(UpgradeAnnotations.PATCHES).orElse("")),
                lines(subscription.annotation(UpgradeAnnotations.IMAGE_REWRITES).orElse("")));
    }

    /** Requests only what differs from the current settings, so that another spelling of the same choice is kept. */
    public InstallRequest applyTo(InstallRequest request, SubscriptionSettings current) {
        Map<String, String> changes = annotations();
        changes.entrySet().removeAll(current.annotations().entrySet());
        return request.approved(manual == current.manual ? "" : manual ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC)
                .withAnnotations(changes);
    }

    /** A browser sends CRLF. */
    private static String lines(String text) {
        return text.replace("\r\n", "\n").stripTrailing();
    }

    private Map<String, String> annotations() {
        Map<String, String> annotations = new LinkedHashMap<>();
        annotations.put(UpgradeAnnotations.HOLD_NEW_PERMISSIONS, holdsNewPermissions ? "true" : "");
        annotations.put(UpgradeAnnotations.ON_FAILURE, rollsBack ? UpgradeAnnotations.ROLLBACK : "");
        annotations.put(RemovedApi.CONVERT, converts ? "true" : "");
        annotations.put(UpgradeAnnotations.PATCHES, patches);
        annotations.put(UpgradeAnnotations.IMAGE_REWRITES, imageRewrites);
        return annotations;
    }
}
