package dev.jolm.cli.local;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.install.DefaultOperatorGroup;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.OperatorChangeResult.Ending;
import dev.jolm.client.install.OperatorChangeResult.Installed;
import java.util.List;

/**
 * The {@code -o json} output of {@code try}.
 *
 * @param head the newest release in the channel
 * @param examples the objects that were created before the upgrade
 */
record TryCommandReport(
        @JsonProperty("package") String packageName,
        String channel,
        String head,
        String namespace,
        InstallMode installMode,
        boolean simulatedNode,
        Ending result,
        String reason,
        String message,
        @JsonInclude(JsonInclude.Include.ALWAYS) List<Installed> operators,
        @JsonInclude(JsonInclude.Include.ALWAYS) List<String> examples) {

    static TryCommandReport of(TryCommandPlan tryPlan, OperatorChangeResult result, List<String> examples) {
        DefaultOperatorGroup operatorGroup = tryPlan.forecast().placement();
        return new TryCommandReport(
                tryPlan.request().packageName(),
                tryPlan.request().channel(),
                tryPlan.head(),
                operatorGroup.namespace(),
                operatorGroup.mode(),
                true,
                result.ending(),
                result.reason(),
                result.message(),
                result.operators(),
                examples);
    }

    /** @param upgrade whether the first release was installed */
    void printVerdict(Terminal terminal, boolean upgrade) {
        switch (result) {
            case Succeeded -> printSuccess(terminal);
            case TimedOut ->
                terminal.error(packageName + " was not ready in time; increase --timeout. " + reason + ": " + message);
            case Failed, RequiresApproval ->
                terminal.error(packageName + " failed to " + (upgrade ? "upgrade" : "install") + ". " + reason + ": "
                        + message);
        }
    }

    private void printSuccess(Terminal terminal) {
        Installed asked = operators.get(0);
        if (!asked.csv().equals(head)) {
            terminal.warn("the channel's newest release, " + head + ", was not reached. " + asked.heldBack());
        }
        terminal.note(
                TextStyle.GOOD,
                "Succeeded:",
                asked.csv() + " is installed. The node is simulated, so its image was neither pulled nor run.");
    }
}
