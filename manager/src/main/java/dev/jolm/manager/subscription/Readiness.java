package dev.jolm.manager.subscription;

import static java.util.stream.Collectors.joining;

import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanConditionType;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.diagnosis.Cause;
import dev.jolm.planner.plan.Steps;
import java.util.List;
import java.util.Optional;

/** The condition {@code Ready}: whether a Subscription's operator runs, and if not, the first link that is missing. */
final class Readiness {
    static final String TYPE = "Ready";

    private Readiness() {}

    static Condition of(Situation situation) {
        return situation
                .obstacle()
                .map(Readiness::obstructed)
                .or(() -> situation.plan().flatMap(plan -> planned(situation, plan)))
                .or(() -> situation.installed().map(csv -> installed(situation, csv)))
                .orElseGet(() -> not("Resolving", "no release has been chosen yet"))
                .observedAt(situation.subscription().generation());
    }

    private static Condition obstructed(Obstacle obstacle) {
        if (obstacle instanceof Obstacle.Passing passing) {
            return not(passing.reason().name(), passing.message());
        }
        if (obstacle instanceof Obstacle.Unresolved unresolved) {
            return not(unresolved.cause(), unresolved.message());
        }
        if (obstacle instanceof Obstacle.Unpacking unpacking) {
            return not("Unpacking", unpacking.message());
        }
        return not("BundleUnpackFailed", ((Obstacle.UnpackFailed) obstacle).message());
    }

    /** None if an upgrade waits for a person, which may be meant to last. A missing dependency is not. */
    private static Optional<Condition> planned(Situation situation, InstallPlan plan) {
        String problem =
                plan.status().message().isEmpty() ? "" : ": " + plan.status().message();
        if (plan.isIn(InstallPlanPhase.RequiresApproval)) {
            boolean upgrades = situation.installed().isPresent()
                    && !situation.standing().lacksDependency()
                    && Situation.releaseFor(situation.subscription(), plan).isPresent();
            return upgrades ? Optional.empty() : Optional.of(not("RequiresApproval", awaitsApproval(plan)));
        }
        if (plan.isIn(InstallPlanPhase.Failed)) {
            String reason = Condition.find(plan.status().conditions(), InstallPlanConditionType.Obstructed)
                    .map(Condition::reason)
                    .orElse("InstallPlanFailed");
            return Optional.of(not(reason, "InstallPlan " + plan.name() + " cannot go ahead" + problem));
        }
        boolean upgrade = Steps.releases(plan.status()).stream()
                .anyMatch(release -> situation
                        .installed()
                        .filter(csv -> csv.name().equals(release.replaces()))
                        .isPresent());
        return Optional.of(not(
                upgrade ? "Upgrading" : "Installing",
                "InstallPlan " + plan.name() + " is installing "
                        + String.join(", ", plan.spec().clusterServiceVersionNames()) + problem));
    }

    /** A failure goes by the cause found in the pods, or else by the CSV's own reason. */
    private static Condition installed(Situation situation, ClusterServiceVersion csv) {
        String waiting =
                situation.plan().map(plan -> "; " + awaitsApproval(plan)).orElse("");
        String progress = situation.replacing() ? "Upgrading" : "Installing";
        if (csv.isDeleting()) {
            return not(progress, csv.name() + " is being deleted, and will be installed again");
        }
        if (csv.isIn(CsvPhase.Succeeded)) {
            return situation.replacing()
                    ? not(progress, situation.standing().replaced().get(0).name() + " is being removed")
                    : Condition.of(
                            TYPE,
                            true,
                            "Succeeded",
                            csv.name() + " is running" + waiting + approvalTypo(situation.subscription())
                                    + UpgradePolicy.mistakes(situation.subscription()).stream()
                                            .map(mistake -> "; " + mistake)
                                            .collect(joining()));
        }
        String state = csv.status().phase().isEmpty()
                ? " was just created"
                : ": " + csv.status().message();
        return not(
                Cause.statedIn(csv.status().message())
                        .map(cause -> cause.reason().name())
                        .orElse(csv.isIn(CsvPhase.Failed) ? csv.status().reason() : progress),
                csv.name() + state + waiting);
    }

    private static String approvalTypo(Subscription subscription) {
        String approval = subscription.spec().installPlanApproval();
        return List.of("", InstallPlan.AUTOMATIC, InstallPlan.MANUAL).contains(approval)
                ? ""
                : "; spec.installPlanApproval \"" + approval
                        + (subscription.needsApproval()
                                ? "\" counts as Manual; write Manual or Automatic"
                                : "\" counts as Automatic, so write Manual to hold upgrades");
    }

    private static String awaitsApproval(InstallPlan plan) {
        String command = "kubectl -n " + plan.namespace() + " patch installplan " + plan.name()
                + " --type merge -p '{\"spec\":{\"approved\":true}}'";
        return "the plan for " + String.join(", ", plan.spec().clusterServiceVersionNames()) + " awaits approval"
                + PlanHold.of(plan)
                        .map(hold -> ". " + hold.message() + ". To approve it")
                        .orElse("")
                + ": " + command
                + ReviewedFingerprints.holdOf(plan)
                        .map(why -> ". It is held because " + why)
                        .orElse("")
                + (plan.status().message().isEmpty()
                        ? ""
                        : ". As things stand it would fail: " + plan.status().message());
    }

    private static Condition not(String reason, String message) {
        return Condition.of(TYPE, false, reason, message);
    }
}
