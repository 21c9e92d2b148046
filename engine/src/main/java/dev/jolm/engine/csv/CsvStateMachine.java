package dev.jolm.engine.csv;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.engine.csv.CsvTransition.Action;
import dev.jolm.engine.csv.ReplacementState.Successor;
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

    public static CsvTransition next(CsvState now, CsvObservation csvObservation) {
        if (now.phase() == CsvPhase.Deleting) {
            return new CsvTransition(now, Action.DELETE);
        }
        if (givesWay(now, csvObservation)) {
            return replacing(now, csvObservation);
        }
        if (csvObservation.membership() instanceof OperatorGroupMembership.Refused refused) {
            return new CsvTransition(
                    new CsvState(CsvPhase.Failed, refused.reason().name(), refused.message()),
                    stopIfRefused(csvObservation));
        }
        if (now.phase() == CsvPhase.Replacing) {
            return CsvTransition.to(
                    CsvState.pending(CsvReason.NeedsReinstall, "the CSV that was replacing this one no longer exists"));
        }
        if (csvObservation.membership() instanceof OperatorGroupMembership.Waiting waiting) {
            return CsvTransition.to(
                    now.phase() == CsvPhase.Pending || OperatorGroupFailureReason.includes(now.reason())
                            ? new CsvState(CsvPhase.Pending, waiting.reason(), waiting.message())
                            : HealthTransitions.withoutRepair(now, csvObservation.health(), waiting.message()));
        }
        if (now.equals(CsvState.NEW) || OperatorGroupFailureReason.includes(now.reason())) {
            return CsvTransition.to(UNCHECKED);
        }
        return csvObservation
                .setback()
                .or(() -> obstacle(now, csvObservation))
                .map(CsvTransition::to)
                .orElseGet(() -> proceed(now, csvObservation));
    }

    private static boolean givesWay(CsvState now, CsvObservation csvObservation) {
        ReplacementState chain = csvObservation.succession();
        if (chain.successor() == Successor.NONE) {
            return false;
        }
        if (csvObservation.membership() instanceof OperatorGroupMembership.Refused) {
            return chain.expendable() || chain.successor() == Successor.SUCCEEDED;
        }
        return chain.successor() != Successor.WAITING
                || switch (now.phase()) {
                    case Pending, Failed -> chain.expendable();
                    case InstallReady, Installing -> false;
                    case Succeeded, Replacing, Deleting -> true;
                };
    }

    /** The old release keeps running until its successor rolls out, so its objects are still reconciled. */
    private static CsvTransition replacing(CsvState now, CsvObservation csvObservation) {
        ReplacementState chain = csvObservation.succession();
        if (now.phase() == CsvPhase.Replacing && chain.oldest() && chain.successor() == Successor.SUCCEEDED) {
            return CsvTransition.to(new CsvState(
                    CsvPhase.Deleting, CsvReason.Replaced, "has been replaced by " + chain.successorName()));
        }
        String trouble = csvObservation
                .setback()
                .map(setback -> "; its objects cannot be repaired in the meantime: " + setback.message())
                .orElse("");
        var state = new CsvState(
                CsvPhase.Replacing,
                CsvReason.BeingReplaced,
                "being replaced by csv: " + chain.successorName() + trouble);
        boolean runs = chain.started()
                && !(csvObservation.membership() instanceof OperatorGroupMembership.Waiting)
                && chain.successor() == Successor.WAITING
                && csvObservation.conflict().isEmpty();
        return new CsvTransition(
                state,
                runs
                                && csvObservation.health().needsWrites()
                                && csvObservation.setback().isEmpty()
                        ? Action.INSTALL
                        : stopIfRefused(csvObservation));
    }

    private static Action stopIfRefused(CsvObservation csvObservation) {
        return csvObservation.membership() instanceof OperatorGroupMembership.Refused refused
                        && refused.deleteDeployments()
                ? Action.STOP
                : Action.NONE;
    }

    /** What blocks the install of an OperatorGroup member, in any phase. */
    private static Optional<CsvState> obstacle(CsvState now, CsvObservation csvObservation) {
        ReplacementState chain = csvObservation.succession();
        CsvPhase whenUnmet = now.phase() == CsvPhase.Succeeded ? CsvPhase.Failed : CsvPhase.Pending;
        Predicate<String> beforeRollout = message -> !chain.started();
        return chain.hold()
                .filter(beforeRollout)
                .map(message -> CsvState.pending(CsvReason.OperatorConditionNotUpgradeable, message))
                .or(csvObservation::defect)
                .or(() -> csvObservation
                        .unmet()
                        .map(message -> new CsvState(whenUnmet, CsvReason.RequirementsNotMet, message)))
                .or(() -> csvObservation.conflict().map(message -> CsvState.failed(CsvReason.OwnerConflict, message)))
                .or(() -> chain.incumbent().filter(beforeRollout).map(UNCHECKED::saying))
                .or(() -> csvObservation
                        .missingRbac()
                        .filter(beforeRollout)
                        .map(message -> CsvState.pending(CsvReason.RequirementsNotMet, message)));
    }

    private static CsvTransition proceed(CsvState now, CsvObservation csvObservation) {
        return switch (now.phase()) {
            case InstallReady ->
                csvObservation.installed()
                        ? CsvTransition.to(new CsvState(
                                CsvPhase.Installing,
                                CsvReason.InstallSucceeded,
                                "waiting for install components to report healthy"))
                        : new CsvTransition(now, Action.INSTALL);
            case Installing ->
                HealthTransitions.whileInstalling(now, csvObservation.health(), csvObservation.overdue());
            case Succeeded -> HealthTransitions.afterSuccess(now, csvObservation.health());
            case Failed -> recover(now, csvObservation.health());
            default ->
                CsvTransition.to(new CsvState(
                        CsvPhase.InstallReady,
                        CsvReason.AllRequirementsMet,
                        "all requirements found, attempting install"));
        };
    }

    private static CsvTransition recover(CsvState now, ComponentHealth health) {
        if (now.is(
                CsvReason.ComponentUnhealthy,
                CsvReason.APIServiceResourceIssue,
                CsvReason.InstallCheckFailed,
                CsvReason.APIServiceInstallFailed)) {
            return HealthTransitions.afterFailure(now, health);
        }
        return CsvTransition.to(
                now.is(CsvReason.InstallComponentFailedNoRetry)
                        ? CsvState.pending(
                                CsvReason.DetectedClusterChange,
                                "retrying, because the permissions that the install needs may have been granted")
                        : UNCHECKED);
    }
}
