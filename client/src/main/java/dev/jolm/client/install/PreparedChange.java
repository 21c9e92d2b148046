package dev.jolm.client.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.GitOpsDetector;
import dev.jolm.client.install.ChangeResult.Ending;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.OperatorChange;
import dev.jolm.engine.preview.PlanPreview;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** An install, upgrade, pin, approval or rollback that is worked out. Nothing has changed until it is carried out. */
public final class PreparedChange {
    private final KubeClient kube;
    private final Subscription subscription;
    private final List<ClusterEdit> edits;
    private final ChangePreview preview;
    private final Optional<DesiredRelease> desiredRelease;

    /**
     * @param subscription as it will be
     * @param desiredRelease what to wait for, and which plans to approve on the way; none if the writes are all
     */
    public PreparedChange(
            KubeClient kube,
            Subscription subscription,
            List<ClusterEdit> edits,
            ChangePreview preview,
            Optional<DesiredRelease> desiredRelease) {
        this.kube = kube;
        this.subscription = subscription;
        this.edits = edits;
        this.preview = preview;
        this.desiredRelease = desiredRelease;
    }

    PreparedChange followedBy(List<ClusterEdit> more) {
        return new PreparedChange(
                kube, subscription, Stream.concat(edits.stream(), more.stream()).toList(), preview, desiredRelease);
    }

    public ObjectKey subscription() {
        return subscription.key();
    }

    public String packageName() {
        return subscription.spec().name();
    }

    /** A line for each write that it makes itself, such as {@code create Namespace kafka}. */
    public List<String> edits() {
        return edits.stream().map(ClusterEdit::description).toList();
    }

    /** A line for each InstallPlan that it approves on the way. */
    public List<String> approvals() {
        return desiredRelease.stream()
                .flatMap(found -> found.approves().stream())
                .map(plan -> "approve " + plan.describe() + " (" + plan.approvalReason() + ")")
                .toList();
    }

    /** Why it would stop short, if an InstallPlan on the way needs an approval of its own. */
    public Optional<String> stopsShort() {
        return desiredRelease
                .flatMap(DesiredRelease::stopsAt)
                .map(plan -> "it stops at " + plan.describe()
                        + ", which drops users' values and must be approved by itself");
    }

    /** To commit in place of carrying it out: the objects that it would create, and the Subscription as it will be. */
    public List<ObjectNode> manifests() {
        return Stream.concat(
                        edits.stream()
                                .flatMap(edit -> edit.created().stream())
                                .filter(object -> !Subscription.TYPE.matches(new KubeObject(object).gvk())),
                        Stream.of(SubscriptionEdit.manifest(subscription)))
                .toList();
    }

    /** Tells of a GitOps tool that would undo the edits. Approving a plan is no edit that it sees. */
    public Optional<String> warning() {
        return GitOpsDetector.warning(subscription)
                .filter(any -> edits.stream().anyMatch(ClusterEdit::changesSettings));
    }

    /** What the manager will do in answer. */
    public ChangePreview preview() {
        return preview;
    }

    /** The release that the operator ends at; none if it keeps the one that it has. */
    public Optional<OperatorChange> destination() {
        return DesiredRelease.destination(preview, packageName());
    }

    public boolean isRefused() {
        return preview.isRefused();
    }

    public boolean changesNothing() {
        return edits.isEmpty() && preview.changesNothing();
    }

    /**
     * Makes the writes and follows the manager, reporting each step on the calling thread. One that is refused writes
     * nothing. Once the writes are made, the cluster goes on whatever becomes of the caller.
     */
    public ChangeResult carryOut(Duration timeout, Consumer<InstallEvent> listener) throws InterruptedException {
        if (isRefused()) {
            return ChangeResult.of(
                    Ending.Failed,
                    preview.problems().get(0).reason(),
                    preview.problems().stream().map(Problem::message).collect(joining("; ")));
        }
        if (desiredRelease.isEmpty()) {
            write(listener);
            return ChangeResult.of(Ending.Succeeded, "", "");
        }
        InstallWatcher install =
                InstallWatcher.start(kube, subscription(), desiredRelease.get(), () -> write(listener));
        ChangeResult result = install.follow(timeout, listener);
        return (result.succeeded() && edits.isEmpty() ? verified(result) : result)
                .explained(kube, subscription.namespace());
    }

    /** With no edit to wait for, an Automatic Subscription may have gone ahead between the preview and its confirmation. */
    private ChangeResult verified(ChangeResult result) {
        for (PlanPreview plan : preview.plans()) {
            for (Map.Entry<String, String> shown : plan.digests().entrySet()) {
                Optional<BundleRef> other = kube.get(
                                ClusterServiceVersion.TYPE, new ObjectKey(subscription.namespace(), shown.getKey()))
                        .flatMap(BundleRef::of)
                        .filter(bundle -> !bundle.digest().equals(shown.getValue()));
                if (other.isPresent()) {
                    return result.as(
                            Ending.Failed,
                            ChangeResult.CHANGED_SINCE_REVIEW,
                            shown.getKey() + " was installed without this command's approval, with the digest "
                                    + other.get().digest() + "; the preview showed " + shown.getValue()
                                    + ". To go back, run: jolm rollback " + subscription.name() + " -n "
                                    + subscription.namespace());
                }
            }
        }
        return result;
    }

    private boolean write(Consumer<InstallEvent> listener) {
        for (ClusterEdit edit : edits) {
            edit.write().accept(kube);
            listener.accept(new InstallEvent.Edited(edit.description()));
        }
        return !changesNothing();
    }
}
