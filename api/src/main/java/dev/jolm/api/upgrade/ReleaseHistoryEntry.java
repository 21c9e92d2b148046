package dev.jolm.api.upgrade;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Version;
import java.util.List;
import java.util.Map;

/**
 * One period during which a Subscription had a release installed.
 *
 * @param started when its CSV was created, or became current again
 * @param succeeded when it first succeeded; empty if it never did
 * @param ended when it was replaced or abandoned; empty until then
 * @param image its bundle image or inline manifests, by digest; empty if jolm did not install it
 * @param apis the kinds that it provides, by API version
 * @param properties the other properties that resolution needs once no catalog lists it
 * @param retry the value of {@link UpgradeAnnotations#RETRY} when it was abandoned
 * @param cause its CSV's status at that time
 * @param installPlan the name of the InstallPlan that installed it; empty if that is not known
 * @param approvedBy see {@link InstallPlanApproval}; empty if it needed no approval, or that is not known
 * @param intermediate whether an upgrade only passed through it
 */
public record ReleaseHistoryEntry(
        String name,
        String version,
        Outcome outcome,
        String started,
        String succeeded,
        String ended,
        String image,
        Map<String, List<String>> apis,
        List<ObjectNode> properties,
        String retry,
        String cause,
        String installPlan,
        String approvedBy,
        String approvedAt,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean intermediate) {

    /** The current or final state of an entry. */
    public enum Outcome {
        /** The current release, which has not succeeded yet. */
        Installing,
        /** The current release, which has succeeded. */
        Installed,
        /** It succeeded and was replaced by a later release. */
        Upgraded,
        /** A pin rolled the Subscription back to an earlier release. */
        RolledBack,
        /** It never succeeded and was replaced by a later release. */
        Failed,
        /** It did not succeed by the deadline and is not retried. */
        Abandoned
    }

    public boolean hasSucceeded() {
        return !succeeded.isEmpty();
    }

    public Version parsedVersion() {
        return Version.tolerant(version).orElse(Version.ZERO);
    }

    public ReleaseHistoryEntry startedAt(String time) {
        return new ReleaseHistoryEntry(
                name,
                version,
                outcome,
                time,
                succeeded,
                ended,
                image,
                apis,
                properties,
                retry,
                cause,
                installPlan,
                approvedBy,
                approvedAt,
                intermediate);
    }

    public ReleaseHistoryEntry succeededAt(String time) {
        return new ReleaseHistoryEntry(
                name,
                version,
                Outcome.Installed,
                started,
                time,
                "",
                image,
                apis,
                properties,
                "",
                "",
                installPlan,
                approvedBy,
                approvedAt,
                intermediate);
    }

    public ReleaseHistoryEntry endedAs(Outcome how, String time) {
        return new ReleaseHistoryEntry(
                name,
                version,
                how,
                started,
                succeeded,
                time,
                image,
                apis,
                properties,
                retry,
                cause,
                installPlan,
                approvedBy,
                approvedAt,
                intermediate);
    }

    public ReleaseHistoryEntry abandonedAt(String time, String retryValue, String why) {
        return new ReleaseHistoryEntry(
                name,
                version,
                Outcome.Abandoned,
                started,
                succeeded,
                time,
                image,
                apis,
                properties,
                retryValue,
                why,
                installPlan,
                approvedBy,
                approvedAt,
                intermediate);
    }

    public ReleaseHistoryEntry installedBy(String plan, InstallPlanApproval approval) {
        return new ReleaseHistoryEntry(
                name,
                version,
                outcome,
                started,
                succeeded,
                ended,
                image,
                apis,
                properties,
                retry,
                cause,
                plan,
                approval.by(),
                approval.at(),
                intermediate);
    }

    public ReleaseHistoryEntry asIntermediate(boolean passed) {
        return new ReleaseHistoryEntry(
                name,
                version,
                outcome,
                started,
                succeeded,
                ended,
                image,
                apis,
                properties,
                retry,
                cause,
                installPlan,
                approvedBy,
                approvedAt,
                passed);
    }
}
