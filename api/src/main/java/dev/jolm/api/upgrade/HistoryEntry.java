package dev.jolm.api.upgrade;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Version;
import java.util.List;
import java.util.Map;

/**
 * One stretch of time in which a Subscription had a release installed.
 *
 * @param started when its CSV was created, or took over again
 * @param succeeded when it first succeeded; empty if it never did
 * @param ended when it gave way, or was abandoned; empty until then
 * @param image its bundle image by digest; empty if the catalog carried the manifests, or jolm did not install it
 * @param apis the kinds that it provides, by API version
 * @param properties what else resolution needs to know once no catalog lists it
 * @param retry the value that {@link UpgradePolicy#RETRY} had when it was abandoned
 * @param cause what its CSV said then
 */
public record HistoryEntry(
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
        String cause) {

    /** How a tenure stands, or how it ended. */
    public enum Outcome {
        /** It is the current one, and has not succeeded yet. */
        Installing,
        /** It is the current one, and has succeeded. */
        Installed,
        /** It had succeeded, and a later release took over. */
        Upgraded,
        /** A pin took the Subscription back to an earlier release. */
        RolledBack,
        /** It never succeeded, and a later release took over. */
        Failed,
        /** It did not succeed by the deadline, and is not tried again. */
        Abandoned
    }

    public boolean hasSucceeded() {
        return !succeeded.isEmpty();
    }

    public Version parsedVersion() {
        return Version.tolerant(version).orElse(Version.ZERO);
    }

    public HistoryEntry startedAt(String time) {
        return new HistoryEntry(name, version, outcome, time, succeeded, ended, image, apis, properties, retry, cause);
    }

    public HistoryEntry succeededAt(String time) {
        return new HistoryEntry(name, version, Outcome.Installed, started, time, "", image, apis, properties, "", "");
    }

    public HistoryEntry endedAs(Outcome how, String time) {
        return new HistoryEntry(name, version, how, started, succeeded, time, image, apis, properties, retry, cause);
    }

    public HistoryEntry abandonedAt(String time, String retryValue, String why) {
        return new HistoryEntry(
                name, version, Outcome.Abandoned, started, succeeded, time, image, apis, properties, retryValue, why);
    }
}
