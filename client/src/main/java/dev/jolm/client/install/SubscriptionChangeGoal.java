package dev.jolm.client.install;

import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.engine.preview.ReleasePreview;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The intended result of a change to a Subscription.
 *
 * @param release the name of the CSV that should run; empty for any
 * @param shown the InstallPlans in the preview
 * @param approves those that need approval and are approved as they appear
 * @param stopsAt the first InstallPlan that drops values from custom resources, which must be approved separately
 * @param bound the fingerprints of the InstallPlans that must run before any other runs without approval
 */
public record SubscriptionChangeGoal(
        String release,
        List<InstallPlanPreview> shown,
        List<InstallPlanPreview> approves,
        Optional<InstallPlanPreview> stopsAt,
        ReviewedPlanFingerprints bound) {
    static final SubscriptionChangeGoal ANY_RELEASE = new SubscriptionChangeGoal(
            "", List.of(), List.of(), Optional.empty(), new ReviewedPlanFingerprints(List.of()));

    /** Targets the package's last release in the preview, and approves each previewed InstallPlan. */
    public static SubscriptionChangeGoal of(ChangePreview shown, String packageName) {
        return new SubscriptionChangeGoal(
                lastRelease(shown, packageName),
                shown.plans(),
                waiting(shown, plan -> true),
                firstDataLoss(shown),
                new ReviewedPlanFingerprints(fingerprints(shown)));
    }

    /** Targets the package's last release in the preview, and approves nothing. */
    public static SubscriptionChangeGoal watching(ChangePreview shown, String packageName) {
        return new SubscriptionChangeGoal(
                lastRelease(shown, packageName),
                shown.plans(),
                List.of(),
                Optional.empty(),
                new ReviewedPlanFingerprints(List.of()));
    }

    /** For a change of settings, which waits for no release and approves no upgrade, not even one held for review. */
    static SubscriptionChangeGoal ofSettings(ChangePreview shown, Subscription existing) {
        return new SubscriptionChangeGoal(
                "",
                shown.plans(),
                List.of(),
                Optional.empty(),
                ReviewedPlanFingerprints.of(existing)
                        .orElseGet(() -> new ReviewedPlanFingerprints(fingerprints(shown))));
    }

    /**
     * Targets any running release, and approves only the first previewed step. There is no confirmation prompt, so that
     * step is not approved if it also changes an installed operator.
     */
    static SubscriptionChangeGoal firstStepOf(ChangePreview shown) {
        return new SubscriptionChangeGoal(
                "",
                shown.plans(),
                waiting(
                        shown,
                        plan -> plan.step() == 1
                                && changes(shown, plan).allMatch(SubscriptionChangeGoal::isFirstInstall)),
                firstDataLoss(shown).filter(plan -> plan.step() == 1),
                new ReviewedPlanFingerprints(
                        fingerprints(shown).stream().limit(1).toList()));
    }

    /**
     * Targets a locally built release. There is no confirmation prompt, so its InstallPlan is approved only if it is
     * not held for new permissions and everything else in it is a first install.
     */
    static SubscriptionChangeGoal ofOwnRelease(ChangePreview shown, String release) {
        return new SubscriptionChangeGoal(
                release,
                shown.plans(),
                waiting(
                        shown,
                        plan -> plan.newPermissions().isEmpty()
                                && plan.digests().containsKey(release)
                                && changes(shown, plan)
                                        .allMatch(
                                                change -> change.release().equals(release) || isFirstInstall(change))),
                firstDataLoss(shown),
                new ReviewedPlanFingerprints(fingerprints(shown)));
    }

    public static Optional<ReleasePreview> destination(ChangePreview preview, String packageName) {
        return preview.operators().stream()
                .filter(change -> change.packageName().equals(packageName))
                .reduce((earlier, later) -> later);
    }

    /** The approvable preview step that has the same bundles as the InstallPlan. */
    Optional<InstallPlanPreview> approvable(InstallPlan plan) {
        return approves.stream()
                .filter(step -> step.digests().equals(InstallPlanApprover.digests(plan)))
                .findFirst();
    }

    /**
     * Whether an InstallPlan has a subset of a step's bundles, which happens while other operators finish the previous
     * step.
     */
    boolean isPartOfStep(InstallPlan plan) {
        Map<String, String> digests = InstallPlanApprover.digests(plan);
        return shown.stream()
                .anyMatch(step -> step.digests().size() > digests.size()
                        && step.digests().entrySet().containsAll(digests.entrySet()));
    }

    /**
     * The value for {@link ReviewedPlanFingerprints#ANNOTATION}. Empty with Manual approval, where every InstallPlan waits
     * anyway.
     */
    String reviewFor(Subscription subscription) {
        return subscription.needsApproval() || bound.fingerprints().isEmpty()
                ? ""
                : bound.writtenOn(subscription).toString();
    }

    private static List<String> fingerprints(ChangePreview shown) {
        return shown.plans().stream().map(InstallPlanPreview::fingerprint).toList();
    }

    private static String lastRelease(ChangePreview shown, String packageName) {
        return destination(shown, packageName).map(ReleasePreview::release).orElse("");
    }

    private static Optional<InstallPlanPreview> firstDataLoss(ChangePreview shown) {
        return shown.plans().stream()
                .filter(plan -> !plan.removedFields().isEmpty())
                .findFirst();
    }

    private static List<InstallPlanPreview> waiting(ChangePreview shown, Predicate<InstallPlanPreview> allowed) {
        return shown.plans().stream()
                .takeWhile(plan -> plan.removedFields().isEmpty())
                .filter(InstallPlanPreview::needsApproval)
                .filter(allowed)
                .toList();
    }

    private static Stream<ReleasePreview> changes(ChangePreview shown, InstallPlanPreview plan) {
        return shown.operators().stream().filter(change -> change.step() == plan.step());
    }

    private static boolean isFirstInstall(ReleasePreview change) {
        return change.action() == ReleasePreview.Action.Install;
    }
}
