package dev.jolm.client.install;

import dev.jolm.api.upgrade.ReviewedFingerprints;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.OperatorChange;
import dev.jolm.engine.preview.PlanPreview;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a change to a Subscription is to lead to.
 *
 * @param release the name of the CSV that is to run; empty if any will do
 * @param shown the InstallPlans of the preview
 * @param approves those of them that wait for approval, and get it on the way
 * @param stopsAt the first plan on the way that drops users' values, which only an approval of that very plan accepts
 * @param bound the fingerprints of the plans that must run before any other does without approval
 */
public record DesiredRelease(
        String release,
        List<PlanPreview> shown,
        List<PlanPreview> approves,
        Optional<PlanPreview> stopsAt,
        ReviewedFingerprints bound) {
    static final DesiredRelease ANY_RELEASE =
            new DesiredRelease("", List.of(), List.of(), Optional.empty(), new ReviewedFingerprints(List.of()));

    /** Leads to the preview's last release of a package, and approves each plan that it showed. */
    public static DesiredRelease of(ChangePreview shown, String packageName) {
        return new DesiredRelease(
                lastRelease(shown, packageName),
                shown.plans(),
                waiting(shown, plan -> true),
                firstLoss(shown),
                new ReviewedFingerprints(fingerprints(shown)));
    }

    /** Leads to the preview's last release of a package, and approves nothing on the way. */
    public static DesiredRelease watching(ChangePreview shown, String packageName) {
        return new DesiredRelease(
                lastRelease(shown, packageName),
                shown.plans(),
                List.of(),
                Optional.empty(),
                new ReviewedFingerprints(List.of()));
    }

    /** For a change of settings, which waits for no release and approves no upgrade: not even one that a review holds. */
    static DesiredRelease ofSettings(ChangePreview shown, Subscription existing) {
        return new DesiredRelease(
                "",
                shown.plans(),
                List.of(),
                Optional.empty(),
                ReviewedFingerprints.of(existing).orElseGet(() -> new ReviewedFingerprints(fingerprints(shown))));
    }

    /**
     * Leads to a running operator, and approves the preview's first step alone. As nobody is asked, it does not if that
     * step also moves an operator that is installed.
     */
    static DesiredRelease firstStepOf(ChangePreview shown) {
        return new DesiredRelease(
                "",
                shown.plans(),
                waiting(
                        shown,
                        plan -> plan.step() == 1 && changes(shown, plan).allMatch(DesiredRelease::isFirstInstall)),
                firstLoss(shown).filter(plan -> plan.step() == 1),
                new ReviewedFingerprints(fingerprints(shown).stream().limit(1).toList()));
    }

    /**
     * Leads to a release that its author has just built. As nobody is asked, its plan is approved only if no new permission
     * holds it, and all else in it is a first install.
     */
    static DesiredRelease ofOwnRelease(ChangePreview shown, String release) {
        return new DesiredRelease(
                release,
                shown.plans(),
                waiting(
                        shown,
                        plan -> plan.newPermissions().isEmpty()
                                && plan.digests().containsKey(release)
                                && changes(shown, plan)
                                        .allMatch(
                                                change -> change.release().equals(release) || isFirstInstall(change))),
                firstLoss(shown),
                new ReviewedFingerprints(fingerprints(shown)));
    }

    public static Optional<OperatorChange> destination(ChangePreview preview, String packageName) {
        return preview.operators().stream()
                .filter(change -> change.packageName().equals(packageName))
                .reduce((earlier, later) -> later);
    }

    /** The step as which a plan may be approved, going by its bundles. */
    Optional<PlanPreview> approvable(InstallPlan plan) {
        return approves.stream()
                .filter(step -> step.digests().equals(InstallPlanApprovals.digests(plan)))
                .findFirst();
    }

    /** Whether a plan has some of a step's bundles, as it has while the other operators finish the step before. */
    boolean isPartOfStep(InstallPlan plan) {
        Map<String, String> digests = InstallPlanApprovals.digests(plan);
        return shown.stream()
                .anyMatch(step -> step.digests().size() > digests.size()
                        && step.digests().entrySet().containsAll(digests.entrySet()));
    }

    /** The value of {@link ReviewedFingerprints#ANNOTATION}. It is empty under Manual approval, where every plan waits anyway. */
    String reviewFor(Subscription subscription) {
        return subscription.needsApproval() || bound.fingerprints().isEmpty()
                ? ""
                : bound.writtenOn(subscription).toString();
    }

    private static List<String> fingerprints(ChangePreview shown) {
        return shown.plans().stream().map(PlanPreview::fingerprint).toList();
    }

    private static String lastRelease(ChangePreview shown, String packageName) {
        return destination(shown, packageName).map(OperatorChange::release).orElse("");
    }

    private static Optional<PlanPreview> firstLoss(ChangePreview shown) {
        return shown.plans().stream()
                .filter(plan -> !plan.removedFields().isEmpty())
                .findFirst();
    }

    private static List<PlanPreview> waiting(ChangePreview shown, Predicate<PlanPreview> allowed) {
        return shown.plans().stream()
                .takeWhile(plan -> plan.removedFields().isEmpty())
                .filter(PlanPreview::needsApproval)
                .filter(allowed)
                .toList();
    }

    private static Stream<OperatorChange> changes(ChangePreview shown, PlanPreview plan) {
        return shown.operators().stream().filter(change -> change.step() == plan.step());
    }

    private static boolean isFirstInstall(OperatorChange change) {
        return change.action() == OperatorChange.Action.Install;
    }
}
