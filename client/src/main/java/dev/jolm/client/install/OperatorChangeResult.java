package dev.jolm.client.install;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.api.InputException;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of an install, upgrade, approval or rollback.
 *
 * @param reason the reason on the Subscription that determined the result
 * @param message on failure, the cause and the remedy
 * @param operators the requested operator, then the dependencies installed with it
 * @param why unless it succeeded, the {@code jolm why} reports of the unhealthy operators
 */
public record OperatorChangeResult(
        Ending ending, String reason, String message, List<Installed> operators, List<TroubleshootingReport> why) {

    /** The reason used when the manager planned or installed something other than what the preview showed. */
    public static final String CHANGED_SINCE_REVIEW = "ChangedSinceReview";

    public enum Ending {
        Succeeded,
        Failed,
        RequiresApproval,
        TimedOut
    }

    /**
     * Release, version and phase are empty while there is no ClusterServiceVersion.
     *
     * @param heldBack why a newer release in the channel is not installed; empty if there is none
     */
    public record Installed(
            @JsonProperty("package") String packageName,
            String channel,
            String csv,
            String version,
            String phase,
            boolean dependency,
            List<String> apis,
            String heldBack) {}

    public static OperatorChangeResult of(Ending ending, String reason, String message) {
        return new OperatorChangeResult(ending, reason, message, List.of(), List.of());
    }

    public OperatorChangeResult as(Ending other, String otherReason, String otherMessage) {
        return new OperatorChangeResult(other, otherReason, otherMessage, operators, why);
    }

    /** Adds a troubleshooting report for each unhealthy operator, unless the change succeeded. */
    OperatorChangeResult withDiagnosis(KubeClient kube, String namespace) {
        return succeeded()
                ? this
                : new OperatorChangeResult(
                        ending,
                        reason,
                        message,
                        operators,
                        operators.stream()
                                .flatMap(operator -> explain(kube, namespace, operator.packageName()))
                                .filter(troubleshootingReport -> !troubleshootingReport.healthy())
                                .toList());
    }

    public boolean succeeded() {
        return ending == Ending.Succeeded;
    }

    private static Stream<TroubleshootingReport> explain(KubeClient kube, String namespace, String packageName) {
        try {
            return new OperatorTroubleshooter(kube).explain(namespace, packageName).stream();
        } catch (InputException | ApiException goneOrUnreachable) {
            return Stream.empty();
        }
    }
}
