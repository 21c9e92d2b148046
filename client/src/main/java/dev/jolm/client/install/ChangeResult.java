package dev.jolm.client.install;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.api.InputException;
import dev.jolm.client.troubleshoot.Troubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an install, upgrade, approval or rollback ended.
 *
 * @param reason the reason of the Subscription that decided it
 * @param message on failure, the cause and the remedy
 * @param operators the one that was asked for, then the dependencies that came with the change
 * @param why unless it succeeded, what {@code why} says of those that are not healthy
 */
public record ChangeResult(
        Ending ending, String reason, String message, List<Installed> operators, List<TroubleshootingReport> why) {

    /** The reason when what the manager planned or installed is not what the preview showed. */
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
     * @param heldBack why it does not get a newer release of its channel; empty if there is none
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

    public static ChangeResult of(Ending ending, String reason, String message) {
        return new ChangeResult(ending, reason, message, List.of(), List.of());
    }

    ChangeResult as(Ending other, String otherReason, String otherMessage) {
        return new ChangeResult(other, otherReason, otherMessage, operators, why);
    }

    /** Unless it succeeded, adds why each operator is not healthy. */
    ChangeResult explained(KubeClient kube, String namespace) {
        return succeeded()
                ? this
                : new ChangeResult(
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
            return new Troubleshooter(kube).explain(namespace, packageName).stream();
        } catch (InputException | ApiException goneOrUnreachable) {
            return Stream.empty();
        }
    }
}
