package dev.jolm.cli.local;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.admin.install.ChangeResult;
import dev.jolm.admin.install.ChangeResult.Ending;
import dev.jolm.admin.install.ChangeResult.Installed;
import dev.jolm.admin.install.Placement;
import dev.jolm.cli.terminal.Style;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.api.InstallMode;
import java.util.List;

/**
 * The result of {@code try}, as {@code -o json} shows it.
 *
 * @param head the newest release of the channel
 */
record TrialReport(
        @JsonProperty("package") String packageName,
        String channel,
        String head,
        String namespace,
        InstallMode installMode,
        boolean simulatedNode,
        Ending result,
        String reason,
        String message,
        @JsonInclude(JsonInclude.Include.ALWAYS) List<Installed> operators) {

    static TrialReport of(Trial trial, ChangeResult result) {
        Placement placement = trial.forecast().placement();
        return new TrialReport(
                trial.wish().packageName(),
                trial.wish().channel(),
                trial.head(),
                placement.namespace(),
                placement.mode(),
                true,
                result.ending(),
                result.reason(),
                result.message(),
                result.operators());
    }

    void printVerdict(Terminal terminal) {
        switch (result) {
            case Succeeded -> printSuccess(terminal);
            case TimedOut ->
                terminal.error(
                        packageName + " was not ready in time; allow more with --timeout. " + reason + ": " + message);
            case Failed, RequiresApproval ->
                terminal.error(packageName + " does not install. " + reason + ": " + message);
        }
    }

    private void printSuccess(Terminal terminal) {
        Installed asked = operators.get(0);
        if (!asked.csv().equals(head)) {
            terminal.warn("the channel's newest release, " + head + ", was not reached. " + asked.heldBack());
        }
        terminal.note(
                Style.GOOD,
                "Succeeded:",
                asked.csv() + " is installed. The node is simulated, so its image was neither pulled nor run.");
    }
}
