package dev.jolm.cli.change;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Problem;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.PreviewSummary;
import dev.jolm.engine.preview.ReleasePreview;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code -o json} output of install, upgrade, approve and rollback.
 *
 * @param result {@code DryRun}, {@code Unchanged}, {@code Refused}, {@code Declined}, or how the change ended
 */
record OperatorChangeJsonReport(
        @JsonProperty("package") String packageName,
        String namespace,
        String subscription,
        String result,
        String reason,
        String message,
        List<String> edits,
        List<String> approvals,
        List<ObjectNode> manifests,
        List<PreviewSummary.Line> summary,
        @Nullable ChangePreview preview,
        List<OperatorChangeResult.Installed> operators,
        List<TroubleshootingReport> why) {

    static final String UNCHANGED = "Unchanged";
    static final String DRY_RUN = "DryRun";
    static final String DECLINED = "Declined";
    static final String REFUSED = "Refused";

    /** The packages that the change covers, dependencies first. */
    List<String> packages() {
        return Stream.concat(
                        Stream.ofNullable(preview)
                                .flatMap(shown -> shown.operators().stream())
                                .map(ReleasePreview::packageName),
                        Stream.of(packageName))
                .distinct()
                .toList();
    }

    /** For a change that was not executed. */
    static OperatorChangeJsonReport of(PreparedOperatorChange change, String result) {
        Optional<Problem> problem = change.preview().problems().stream().findFirst();
        return of(
                change,
                result,
                problem.map(Problem::reason).orElse(""),
                problem.map(Problem::message).orElse(""),
                List.of(),
                List.of());
    }

    static OperatorChangeJsonReport of(PreparedOperatorChange change, OperatorChangeResult result) {
        return of(change, result.ending().name(), result.reason(), result.message(), result.operators(), result.why());
    }

    /** For a result without a preview. */
    static OperatorChangeJsonReport bare(String namespace, String result, String message, List<String> edits) {
        return new OperatorChangeJsonReport(
                "", namespace, "", result, "", message, edits, List.of(), List.of(), List.of(), null, List.of(),
                List.of());
    }

    /** For an operator whose turn did not come, or whose change could not be previewed. */
    static OperatorChangeJsonReport unprepared(InstalledOperator operator, String result, String message) {
        return new OperatorChangeJsonReport(
                operator.packageName(),
                operator.namespace(),
                operator.name(),
                result,
                "",
                message,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                List.of(),
                List.of());
    }

    private static OperatorChangeJsonReport of(
            PreparedOperatorChange change,
            String result,
            String reason,
            String message,
            List<OperatorChangeResult.Installed> operators,
            List<TroubleshootingReport> why) {
        return new OperatorChangeJsonReport(
                change.packageName(),
                change.subscription().namespace(),
                change.subscription().name(),
                result,
                reason,
                message,
                change.edits(),
                change.approvals(),
                change.manifests(),
                PreviewSummary.of(change.preview()),
                change.preview(),
                operators,
                why);
    }
}
