package dev.jolm.client.resolve;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * What would be installed in an empty namespace, one InstallPlan after another.
 *
 * @param packages the requested packages
 * @param notes what is held back, deprecated or assumed
 */
public record ResolveReport(
        List<String> packages,
        @JsonInclude(Include.ALWAYS) List<Step> steps,
        @JsonInclude(Include.ALWAYS) List<Problem> notes,
        @JsonInclude(Include.ALWAYS) List<Problem> failures) {

    /**
     * One release to install.
     *
     * @param round starts at 1; the releases of one round are installed together, in this order
     * @param upgrades the installed release that it replaces; empty for a new install
     * @param dependency whether it is installed only because another release requires it
     */
    public record Step(
            int round,
            @JsonProperty("package") String packageName,
            String release,
            String version,
            String channel,
            String upgrades,
            boolean dependency,
            String image) {}

    public record Problem(@JsonProperty("package") String packageName, String reason, String message) {}

    @JsonProperty
    public boolean resolved() {
        return failures.isEmpty();
    }
}
