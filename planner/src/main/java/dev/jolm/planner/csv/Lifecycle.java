package dev.jolm.planner.csv;

import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.planner.csv.Step.Action;
import dev.jolm.planner.csv.Succession.Successor;
import dev.jolm.planner.group.GroupReason;
import dev.jolm.planner.group.Membership;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** The CSV state machine. With the same facts, repeated steps come to rest in one state. */
public final class Lifecycle {
    /** How long a rollout may take. */
    public static final Duration INSTALL_TIMEOUT = Duration.ofMinutes(5);

    private static final State UNCHECKED = State.pending(CsvReason.RequirementsUnknown, "requirements not yet checked");

    private Lifecycle() {}

    public static Step next(State now, Facts facts) {
        if (now.phase() == CsvPhase.Deleting) {
            return new Step(now, Action.DELETE);
        }
        if (givesWay(now, facts)) {
            return replacing(now, facts);
        }
        if (facts.membership() instanceof Membership.Refused refused) {
            return new Step(
                    new State(CsvPhase.Failed, refused.reason().name(), refused.message()), stopIfRefused(facts));
        }
        if (now.phase() == CsvPhase.Replacing) {
            return Step.to(State.pending(CsvReason.NeedsReinstall, "the CSV that was to replace this one is gone"));
        }
        if (facts.membership() instanceof Membership.Waiting waiting) {
            return Step.to(
                    now.phase() == CsvPhase.Pending || GroupReason.includes(now.reason())
                            ? new State(CsvPhase.Pending, waiting.reason(), waiting.message())
                            : HealthCheck.withoutRepair(now, facts.health(), waiting.message()));
        }
        if (now.equals(State.NEW) || GroupReason.includes(now.reason())) {
            return Step.to(UNCHECKED);
        }
        return facts.setback().or(() -> obstacle(now, facts)).map(Step::to).orElseGet(() -> proceed(now, facts));
    }

    private static boolean givesWay(State now, Facts facts) {
        Succession chain = facts.succession();
        if (chain.successor() == Successor.NONE) {
            return false;
        }
        if (facts.membership() instanceof Membership.Refused) {
            return chain.expendable() || chain.successor() == Successor.SUCCEEDED;
        }
        return chain.successor() != Successor.WAITING
                || switch (now.phase()) {
                    case Pending, Failed -> chain.expendable();
                    case InstallReady, Installing -> false;
                    case Succeeded, Replacing, Deleting -> true;
                };
    }

    /** Until its successor rolls out, the old release is the one that runs, so it is kept in repair. */
    private static Step replacing(State now, Facts facts) {
        Succession chain = facts.succession();
        if (now.phase() == CsvPhase.Replacing && chain.oldest() && chain.successor() == Successor.SUCCEEDED) {
            return Step.to(
                    new State(CsvPhase.Deleting, CsvReason.Replaced, "has been replaced by " + chain.successorName()));
        }
        String trouble = facts.setback()
                .map(setback -> "; it cannot be kept in repair meanwhile: " + setback.message())
                .orElse("");
        var state = new State(
                CsvPhase.Replacing,
                CsvReason.BeingReplaced,
                "being replaced by csv: " + chain.successorName() + trouble);
        boolean runs = chain.started()
                && !(facts.membership() instanceof Membership.Waiting)
                && chain.successor() == Successor.WAITING
                && facts.conflict().isEmpty();
        return new Step(
                state,
                runs && facts.health().needsWrites() && facts.setback().isEmpty()
                        ? Action.INSTALL
                        : stopIfRefused(facts));
    }

    private static Action stopIfRefused(Facts facts) {
        return facts.membership() instanceof Membership.Refused refused && refused.deleteDeployments()
                ? Action.STOP
                : Action.NONE;
    }

    /** What keeps a member of a group from being installed, in whichever phase it is. */
    private static Optional<State> obstacle(State now, Facts facts) {
        Succession chain = facts.succession();
        CsvPhase whenUnmet = now.phase() == CsvPhase.Succeeded ? CsvPhase.Failed : CsvPhase.Pending;
        Predicate<String> beforeRollout = message -> !chain.started();
        return chain.hold()
                .filter(beforeRollout)
                .map(message -> State.pending(CsvReason.OperatorConditionNotUpgradeable, message))
                .or(facts::defect)
                .or(() -> facts.unmet().map(message -> new State(whenUnmet, CsvReason.RequirementsNotMet, message)))
                .or(() -> facts.conflict().map(message -> State.failed(CsvReason.OwnerConflict, message)))
                .or(() -> chain.incumbent().filter(beforeRollout).map(UNCHECKED::saying))
                .or(() -> facts.missingRbac()
                        .filter(beforeRollout)
                        .map(message -> State.pending(CsvReason.RequirementsNotMet, message)));
    }

    private static Step proceed(State now, Facts facts) {
        return switch (now.phase()) {
            case InstallReady ->
                facts.installed()
                        ? Step.to(new State(
                                CsvPhase.Installing,
                                CsvReason.InstallSucceeded,
                                "waiting for install components to report healthy"))
                        : new Step(now, Action.INSTALL);
            case Installing -> HealthCheck.whileInstalling(now, facts.health(), facts.overdue());
            case Succeeded -> HealthCheck.afterSuccess(now, facts.health());
            case Failed -> recover(now, facts.health());
            default ->
                Step.to(new State(
                        CsvPhase.InstallReady,
                        CsvReason.AllRequirementsMet,
                        "all requirements found, attempting install"));
        };
    }

    private static Step recover(State now, Health health) {
        if (now.is(
                CsvReason.ComponentUnhealthy,
                CsvReason.APIServiceResourceIssue,
                CsvReason.InstallCheckFailed,
                CsvReason.APIServiceInstallFailed)) {
            return HealthCheck.afterFailure(now, health);
        }
        return Step.to(
                now.is(CsvReason.InstallComponentFailedNoRetry)
                        ? State.pending(
                                CsvReason.DetectedClusterChange,
                                "the permissions that the install needs may have been granted")
                        : UNCHECKED);
    }
}
