package dev.jolm.engine.csv;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.engine.csv.CsvReplacementState.Successor;
import dev.jolm.engine.csv.CsvTransition.Action;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.engine.group.OperatorGroupMembership;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** The CSV state machine. For the same observation, repeated transitions converge on one state. */
public final class CsvStateMachine {

    public static final Duration INSTALL_TIMEOUT = Duration.ofMinutes(5);

    private static final CsvState UNCHECKED =
            CsvState.pending(CsvReason.RequirementsUnknown, "requirements not yet checked");

    private CsvStateMachine() {}

    public static CsvTransition next(CsvState current, CsvObservedState observed) {
        if (current.phase() == CsvPhase.Deleting) {
            return new CsvTransition(current, Action.DELETE);
        }
        if (shouldBeReplaced(current, observed)) {
            return replacing(current, observed);
        }
        if (observed.membership() instanceof OperatorGroupMembership.Rejected rejected) {
            return new CsvTransition(
                    new CsvState(CsvPhase.Failed, rejected.reason().name(), rejected.message()),
                    stopIfRejected(observed));
        }
        if (current.phase() == CsvPhase.Replacing) {
            return CsvTransition.to(
                    CsvState.pending(CsvReason.NeedsReinstall, "the CSV that was replacing this one no longer exists"));
        }
        if (observed.membership() instanceof OperatorGroupMembership.Waiting waiting) {
            return CsvTransition.to(
                    current.phase() == CsvPhase.Pending || OperatorGroupFailureReason.includes(current.reason())
                            ? new CsvState(CsvPhase.Pending, waiting.reason(), waiting.message())
                            : CsvHealthTransitions.withoutRepair(current, observed.health(), waiting.message()));
        }
        if (current.equals(CsvState.NEW) || OperatorGroupFailureReason.includes(current.reason())) {
            return CsvTransition.to(UNCHECKED);
        }
        return observed.installFailure()
                .or(() -> blockedState(current, observed))
                .map(CsvTransition::to)
                .orElseGet(() -> proceed(current, observed));
    }

    private static boolean shouldBeReplaced(CsvState current, CsvObservedState observed) {
        CsvReplacementState chain = observed.replacement();
        if (chain.successor() == Successor.NONE) {
            return false;
        }
        if (observed.membership() instanceof OperatorGroupMembership.Rejected) {
            return chain.replaceableWhenUnhealthy() || chain.successor() == Successor.SUCCEEDED;
        }
        return chain.successor() != Successor.WAITING
                || switch (current.phase()) {
                    case Pending, Failed -> chain.replaceableWhenUnhealthy();
                    case InstallReady, Installing -> false;
                    case Succeeded, Replacing, Deleting -> true;
                };
    }

    /** The old release keeps running until its successor rolls out, so its objects are still reconciled. */
    private static CsvTransition replacing(CsvState current, CsvObservedState observed) {
        CsvReplacementState chain = observed.replacement();
        if (current.phase() == CsvPhase.Replacing && chain.oldest() && chain.successor() == Successor.SUCCEEDED) {
            return CsvTransition.to(new CsvState(
                    CsvPhase.Deleting, CsvReason.Replaced, "has been replaced by " + chain.successorName()));
        }
        String failureNote = observed.installFailure()
                .map(failure -> "; its objects cannot be repaired in the meantime: " + failure.message())
                .orElse("");
        var state = new CsvState(
                CsvPhase.Replacing,
                CsvReason.BeingReplaced,
                "being replaced by csv: " + chain.successorName() + failureNote);
        boolean runs = chain.started()
                && !(observed.membership() instanceof OperatorGroupMembership.Waiting)
                && chain.successor() == Successor.WAITING
                && observed.conflict().isEmpty();
        return new CsvTransition(
                state,
                runs
                                && observed.health().needsWrites()
                                && observed.installFailure().isEmpty()
                        ? Action.INSTALL
                        : stopIfRejected(observed));
    }

    private static Action stopIfRejected(CsvObservedState observed) {
        return observed.membership() instanceof OperatorGroupMembership.Rejected rejected
                        && rejected.deleteDeployments()
                ? Action.STOP
                : Action.NONE;
    }

    /** What blocks the install of an OperatorGroup member, in any phase. */
    private static Optional<CsvState> blockedState(CsvState current, CsvObservedState observed) {
        CsvReplacementState chain = observed.replacement();
        CsvPhase whenUnmet = current.phase() == CsvPhase.Succeeded ? CsvPhase.Failed : CsvPhase.Pending;
        Predicate<String> beforeRollout = message -> !chain.started();
        return chain.notUpgradeable()
                .filter(beforeRollout)
                .map(message -> CsvState.pending(CsvReason.OperatorConditionNotUpgradeable, message))
                .or(observed::specFailure)
                .or(() ->
                        observed.unmet().map(message -> new CsvState(whenUnmet, CsvReason.RequirementsNotMet, message)))
                .or(() -> observed.conflict().map(message -> CsvState.failed(CsvReason.OwnerConflict, message)))
                .or(() -> chain.waitingForPredecessor().filter(beforeRollout).map(UNCHECKED::withMessage))
                .or(() -> observed.missingRbac()
                        .filter(beforeRollout)
                        .map(message -> CsvState.pending(CsvReason.RequirementsNotMet, message)));
    }

    private static CsvTransition proceed(CsvState current, CsvObservedState observed) {
        return switch (current.phase()) {
            case InstallReady ->
                observed.installed()
                        ? CsvTransition.to(new CsvState(
                                CsvPhase.Installing,
                                CsvReason.InstallSucceeded,
                                "waiting for install components to report healthy"))
                        : new CsvTransition(current, Action.INSTALL);
            case Installing -> CsvHealthTransitions.whileInstalling(current, observed.health(), observed.timedOut());
            case Succeeded -> CsvHealthTransitions.afterSuccess(current, observed.health());
            case Failed -> recover(current, observed.health());
            default ->
                CsvTransition.to(new CsvState(
                        CsvPhase.InstallReady,
                        CsvReason.AllRequirementsMet,
                        "all requirements found, attempting install"));
        };
    }

    private static CsvTransition recover(CsvState current, CsvComponentHealth health) {
        if (current.is(
                CsvReason.ComponentUnhealthy,
                CsvReason.APIServiceResourceIssue,
                CsvReason.InstallCheckFailed,
                CsvReason.APIServiceInstallFailed)) {
            return CsvHealthTransitions.afterFailure(current, health);
        }
        return CsvTransition.to(
                current.is(CsvReason.InstallComponentFailedNoRetry)
                        ? CsvState.pending(
                                CsvReason.DetectedClusterChange,
                                "retrying, because the permissions that the install needs may have been granted")
                        : UNCHECKED);
    }
}
