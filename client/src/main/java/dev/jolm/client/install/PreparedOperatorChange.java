package dev.jolm.client.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.upgrade.ApprovalAnnotation;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.client.DeclaredManifest;
import dev.jolm.client.GitOpsDetector;
import dev.jolm.client.install.OperatorChangeResult.Ending;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A previewed install, upgrade, pin, approval or rollback. Nothing is written until it is executed. */
public final class PreparedOperatorChange {
    private final KubeClient kube;
    private final Subscription subscription;
    private final List<Subscription> alsoEdited;
    private final List<PlannedClusterWrite> edits;
    private final ChangePreview preview;
    private final Optional<SubscriptionChangeGoal> desiredRelease;
    private final Optional<InstallPlanPreview> approvedDirectly;

    /**
     * @param subscription the Subscription after the change
     * @param desiredRelease what to wait for, and which InstallPlans to approve; empty if there is nothing to wait for
     */
    public PreparedOperatorChange(
            KubeClient kube,
            Subscription subscription,
            List<PlannedClusterWrite> edits,
            ChangePreview preview,
            Optional<SubscriptionChangeGoal> desiredRelease) {
        this(kube, subscription, List.of(), edits, preview, desiredRelease, Optional.empty());
    }

    /**
     * @param alsoEdited the other Subscriptions that it edits, after the change
     * @param approvedDirectly the existing InstallPlan that one of the edits approves
     */
    PreparedOperatorChange(
            KubeClient kube,
            Subscription subscription,
            List<Subscription> alsoEdited,
            List<PlannedClusterWrite> edits,
            ChangePreview preview,
            Optional<SubscriptionChangeGoal> desiredRelease,
            Optional<InstallPlanPreview> approvedDirectly) {
        this.approvedDirectly = approvedDirectly;
        this.kube = kube;
        this.subscription = subscription;
        this.alsoEdited = alsoEdited;
        this.edits = edits;
        this.preview = preview;
        this.desiredRelease = desiredRelease;
    }

    PreparedOperatorChange followedBy(List<PlannedClusterWrite> more) {
        return new PreparedOperatorChange(
                kube,
                subscription,
                alsoEdited,
                Stream.concat(edits.stream(), more.stream()).toList(),
                preview,
                desiredRelease,
                approvedDirectly);
    }

    public ObjectKey subscription() {
        return subscription.key();
    }

    public String packageName() {
        return subscription.spec().name();
    }

    /** One line per direct write, such as {@code create Namespace kafka}. */
    public List<String> edits() {
        return edits.stream().map(PlannedClusterWrite::description).toList();
    }

    /** One line per InstallPlan that it approves. */
    public List<String> approvals() {
        return desiredRelease.stream()
                .flatMap(found -> found.approves().stream())
                .map(plan -> "approve " + plan.describe() + " (" + plan.approvalReason() + ")")
                .toList();
    }

    /** Why the change would stop early, if one of its InstallPlans must be approved separately. */
    public Optional<String> earlyStopReason() {
        return desiredRelease
                .flatMap(SubscriptionChangeGoal::stopsAt)
                .map(plan -> "it stops at " + plan.describe()
                        + ", which drops values that users have set and must be approved separately");
    }

    /**
     * The objects that it would create and the resulting Subscription, to commit to Git instead of executing the
     * change.
     */
    public List<ObjectNode> manifests() {
        Subscription approving = approvalAnnotation()
                .map(value -> new SubscriptionPatchBuilder(subscription)
                        .annotate(ApprovalAnnotation.KEY, value)
                        .result())
                .orElse(subscription);
        return Stream.concat(
                        edits.stream()
                                .flatMap(edit -> edit.created().stream())
                                .filter(object -> !Subscription.TYPE.matches(new KubeObject(object).gvk())),
                        Stream.concat(Stream.of(approving), alsoEdited.stream()).map(DeclaredManifest::of))
                .toList();
    }

    /** Whether it approves an InstallPlan that already waits. */
    public boolean approvesDirectly() {
        return approvedDirectly.isPresent();
    }

    /** The {@link #manifests} as one YAML stream. Applying it approves the same InstallPlans as executing the change. */
    public String manifestsYaml() {
        return YamlWriter.writeAll(manifests());
    }

    /**
     * The value of {@link ApprovalAnnotation#KEY} that approves what this change approves. Empty if that is nothing, or
     * only an InstallPlan that drops stored values, which the annotation cannot approve.
     */
    public Optional<String> approvalAnnotation() {
        return desiredRelease.stream()
                .flatMap(goal -> goal.approves().stream())
                .map(InstallPlanPreview::fingerprint)
                .reduce((one, other) -> one + "," + other)
                .or(() -> approvedDirectly
                        .filter(plan -> plan.removedFields().isEmpty())
                        .map(InstallPlanPreview::fingerprint));
    }

    /**
     * Warns if a GitOps tool would revert the edits. Approving an InstallPlan does not count, because such tools do not
     * manage them.
     */
    public Optional<String> warning() {
        return Stream.concat(Stream.of(subscription), alsoEdited.stream())
                .flatMap(edited -> GitOpsDetector.warning(edited).stream())
                .findFirst()
                .filter(any -> edits.stream().anyMatch(PlannedClusterWrite::changesSettings));
    }

    /** What the manager will do in response. */
    public ChangePreview preview() {
        return preview;
    }

    /** The release that the operator ends up at; empty if it stays at the current one. */
    public Optional<ReleasePreview> destination() {
        return SubscriptionChangeGoal.destination(preview, packageName());
    }

    public boolean isRefused() {
        return preview.isRefused();
    }

    public boolean changesNothing() {
        return edits.isEmpty() && preview.changesNothing();
    }

    /**
     * Performs the writes and waits for the manager, reporting each step on the calling thread. A rejected change
     * writes nothing. After the writes, the change continues in the cluster even if the caller exits.
     */
    public OperatorChangeResult execute(Duration timeout, Consumer<InstallProgressEvent> listener)
            throws InterruptedException {
        if (isRefused()) {
            return OperatorChangeResult.of(
                    Ending.Failed,
                    preview.problems().get(0).reason(),
                    preview.problems().stream().map(Problem::message).collect(joining("; ")));
        }
        if (desiredRelease.isEmpty()) {
            write(listener);
            return OperatorChangeResult.of(Ending.Succeeded, "", "");
        }
        InstallWatcher install =
                InstallWatcher.start(kube, subscription(), desiredRelease.get(), () -> write(listener));
        OperatorChangeResult result = install.follow(timeout, listener);
        return (result.succeeded() && edits.isEmpty() ? verified(result) : result)
                .withDiagnosis(kube, subscription.namespace());
    }

    /** An Automatic Subscription that needs no edit may have upgraded between the preview and the confirmation. */
    private OperatorChangeResult verified(OperatorChangeResult result) {
        for (InstallPlanPreview plan : preview.plans()) {
            for (Map.Entry<String, String> shown : plan.digests().entrySet()) {
                Optional<BundleRef> other = kube.get(
                                ClusterServiceVersion.TYPE, new ObjectKey(subscription.namespace(), shown.getKey()))
                        .flatMap(BundleRef::of)
                        .filter(bundle -> !bundle.digest().equals(shown.getValue()));
                if (other.isPresent()) {
                    return result.as(
                            Ending.Failed,
                            OperatorChangeResult.CHANGED_SINCE_REVIEW,
                            shown.getKey() + " was installed without this command's approval, with the digest "
                                    + other.get().digest() + "; the preview showed " + shown.getValue()
                                    + ". To roll back, run: jolm rollback " + subscription.name() + " -n "
                                    + subscription.namespace());
                }
            }
        }
        return result;
    }

    private boolean write(Consumer<InstallProgressEvent> listener) {
        for (PlannedClusterWrite edit : edits) {
            edit.write().accept(kube);
            listener.accept(new InstallProgressEvent.Edited(edit.description()));
        }
        return !changesNothing();
    }
}
