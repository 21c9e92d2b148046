package dev.jolm.admin.find;

import dev.jolm.model.upgrade.Tenure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator in a namespace, however far its install has come. Texts are empty where there is nothing to tell.
 *
 * @param name that of its Subscription or, without one, of its package or CSV; {@code Why} takes it
 * @param subscription empty for a CSV that has none
 * @param csv the newest that exists; empty for a Subscription that has none yet
 * @param reason why it has this health, in one word
 * @param catalog {@code namespace/name}
 * @param approval Automatic or Manual
 * @param targets the namespaces that it serves; {@code *} for all
 * @param dependency whether it was installed because another operator needs it
 * @param pin the version or range that it is held to
 * @param newer the version of the newest release that the pin keeps out
 * @param heldBack why it does not get a better release, be it the pin or another cause
 * @param created when its Subscription or, without one, its CSV was made
 * @param history newest first
 */
public record OperatorState(
        String namespace,
        String name,
        String packageName,
        String displayName,
        String subscription,
        String csv,
        String version,
        Health health,
        String reason,
        String message,
        String catalog,
        String channel,
        String approval,
        List<String> targets,
        boolean dependency,
        String pin,
        String newer,
        String heldBack,
        @Nullable Waiting waiting,
        String deprecation,
        String created,
        List<PastRelease> history) {

    /** How an operator stands. One that runs while an upgrade waits for approval is healthy. */
    public enum Health {
        Healthy,
        Installing,
        Upgrading,
        /** Its first install waits for a person. */
        NeedsApproval,
        /** It runs, but an upgrade or its resolution fails. */
        Degraded,
        Failed,
        Removing,
        /** The caller may not see enough to tell. */
        Unknown
    }

    /**
     * An install or upgrade that waits for approval.
     *
     * @param plan the InstallPlan's name
     * @param release the name of the CSV that it would install
     * @param newPermissions those for which it is held, if that is the cause
     * @param removedValues users' values that it drops, if that is the cause
     */
    public record Waiting(String plan, String release, String version, String newPermissions, String removedValues) {}

    /** A {@link Tenure}, as far as it concerns people. */
    public record PastRelease(String name, String version, Tenure.Outcome outcome, String started, String ended) {}
}
