package dev.jolm.client.troubleshoot;

import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds causes and remedies to upstream OLM's status messages. */
final class UpstreamStatusExplainer {
    private static final int MAX_LISTED = 8;
    private static final Pattern SUBSCRIPTION = Pattern.compile("subscription (\\S+) exists");
    private static final Pattern ORPHAN =
            Pattern.compile("clusterserviceversion (\\S+) exists and is not referenced by a subscription");
    private static final Pattern NEED =
            Pattern.compile("bundle \\S+ requires an operator (?:with package|providing an API)");
    private static final Pattern UNSERVED =
            Pattern.compile("GroupVersionKind (\\S+), Kind=(\\S+) not found on the cluster");

    private UpstreamStatusExplainer() {}

    /** Upstream OLM reports one resolution failure on every Subscription in the namespace. */
    static RootCause unresolved(PermissionTolerantReader reader, Subscription subscription, Condition failed) {
        String statusMessage = failed.message();
        List<String> named = SUBSCRIPTION
                .matcher(statusMessage)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .sorted()
                .toList();
        return notFoundCause(reader, subscription)
                .orElseGet(() -> named.isEmpty() || named.contains(subscription.name())
                        ? new RootCause(failed.reason(), statusMessage, unresolved(subscription, statusMessage))
                        : new RootCause(
                                "BlockedByOtherSubscription",
                                "nothing in this namespace is installed or upgraded while Subscription "
                                        + String.join(", ", named) + " cannot be resolved: " + statusMessage,
                                "fix or delete that Subscription; see: jolm why " + named.get(0) + " -n "
                                        + subscription.namespace()));
    }

    private static String unresolved(Subscription subscription, String statusMessage) {
        Matcher orphan = ORPHAN.matcher(statusMessage);
        if (orphan.find()) {
            return "delete the CSV that has no Subscription, so that it is reinstalled: kubectl -n "
                    + subscription.namespace() + " delete csv " + orphan.group(1);
        }
        if (NEED.matcher(statusMessage).find()) {
            return "add a catalog that provides what the bundle requires, or choose another channel";
        }
        return statusMessage.contains("no operators found")
                ? "correct the Subscription's spec.name, spec.channel or spec.startingCSV"
                : "fix or remove the catalog or Subscription named in the message";
    }

    private static Optional<RootCause> notFoundCause(PermissionTolerantReader reader, Subscription subscription) {
        String name = subscription.spec().name();
        List<KubeObject> visible = reader.listQuietly(PackageManifest.TYPE, ListOptions.in(subscription.namespace()));
        List<KubeObject> offered = visible.stream()
                .filter(found -> catalog(found).equals(subscription.catalog()))
                .toList();
        Optional<KubeObject> wanted =
                offered.stream().filter(found -> found.name().equals(name)).findFirst();
        if (wanted.isPresent() || offered.isEmpty()) {
            return wanted.flatMap(found -> channel(subscription, found));
        }
        String hint = visible.stream()
                .filter(found -> found.name().equals(name))
                .findFirst()
                .map(found -> "; it is in catalog " + catalog(found))
                .orElseGet(
                        () -> nearest(name, offered.stream().map(Resource::name).toList()));
        return Optional.of(new RootCause(
                "PackageNotFound",
                "catalog " + subscription.catalog() + " has no package " + name + hint,
                "correct the Subscription's spec.name or spec.source"));
    }

    private static Optional<RootCause> channel(Subscription subscription, Resource offer) {
        String wanted = subscription.spec().channel();
        List<String> channels = Json.items(offer.json().at("/status/channels"))
                .map(channel -> channel.path("name").asText())
                .toList();
        return wanted.isEmpty() || channels.contains(wanted)
                ? Optional.empty()
                : Optional.of(new RootCause(
                        "ChannelNotFound",
                        "package " + offer.name() + " has no channel " + wanted + nearest(wanted, channels),
                        "set the Subscription's spec.channel to one of "
                                + UntrustedTextFormatter.list(channels, MAX_LISTED)));
    }

    static String unpackFailed(Subscription subscription) {
        return "check that the nodes can pull the bundle image; the unpack Job's pod has details: kubectl -n "
                + subscription.spec().sourceNamespace() + " get pods -l operatorframework.io/bundle-unpack-ref";
    }

    static String planStopped(InstallPlan plan, String statusMessage) {
        Matcher unserved = UNSERVED.matcher(statusMessage);
        String remedy = unserved.find()
                ? "install the CRD of " + unserved.group(2) + " (" + unserved.group(1)
                        + ") or, if Kubernetes has removed that API, choose a newer release"
                : statusMessage.contains("forbidden")
                        ? "grant that permission to the OperatorGroup's ServiceAccount"
                        : "fix the problem in the message, or choose a release that does not have it";
        return plan.isIn(InstallPlanPhase.Failed)
                ? remedy + "; then delete the InstallPlan, because upstream OLM never retries it: kubectl -n "
                        + plan.namespace() + " delete installplan " + plan.name()
                : remedy;
    }

    static RootCause noRelease(Subscription subscription, boolean hidden) {
        String csv = subscription.status().currentCSV();
        if (hidden) {
            return new RootCause(
                    "Unknown",
                    "only CSV " + csv
                            + " shows whether the operator is running, and you do not have permission to read it",
                    "ask for the view role in namespace " + subscription.namespace());
        }
        return csv.isEmpty()
                ? new RootCause(
                        "NotResolved",
                        "this Subscription has not been resolved yet",
                        "if this persists, check that jolm or upstream OLM is running, and see the events in: kubectl -n "
                                + subscription.namespace() + " describe subscription.operators.coreos.com "
                                + subscription.name())
                : new RootCause(
                        "CsvMissing",
                        "CSV " + csv + " does not exist, and no InstallPlan will create it",
                        "delete the Subscription and create it again");
    }

    private static ObjectKey catalog(Resource offer) {
        return new ObjectKey(offer.text("/status/catalogSourceNamespace"), offer.text("/status/catalogSource"));
    }

    private static String nearest(String name, List<String> known) {
        return UntrustedTextFormatter.nearest(name, known)
                .map(closest -> "; did you mean " + closest + "?")
                .orElse("");
    }
}
