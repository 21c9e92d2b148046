package dev.jolm.engine.preview;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * One release that would be installed.
 *
 * @param step starts at 1; the releases of one step share an InstallPlan
 * @param release the name of its CSV
 * @param from the release that it replaces; empty for a new install
 * @param catalog as {@code namespace/name}
 * @param dependency whether it is installed only because another release requires it
 * @param signature null if the manager has no signature policy
 */
public record ReleasePreview(
        int step,
        Action action,
        @JsonProperty("package") String packageName,
        String release,
        String version,
        String from,
        String fromVersion,
        String channel,
        String catalog,
        boolean dependency,
        @Nullable SignatureCheck signature) {

    /** The start of a phrase that a version completes, such as {@code "upgrade app 1.0.0 -> "}. */
    public String describeMove() {
        return switch (action) {
            case Install -> "install " + packageName + " ";
            case Upgrade -> "upgrade " + packageName + " " + fromVersion + " -> ";
            case Rollback -> "roll back " + packageName + " " + fromVersion + " -> ";
        };
    }

    public enum Action {
        Install,
        Upgrade,
        Rollback
    }
}
