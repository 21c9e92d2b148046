package dev.jolm.client.install;

import static java.util.Comparator.comparing;

import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.subscription.JointRollback;
import dev.jolm.kube.KubeClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Prepares upgrades, pins and rollbacks, without writing anything. Each change approves the InstallPlans in its
 * preview. An operator is identified by its namespace and its Subscription, package or CSV name; an unknown one throws
 * {@link InputException}.
 */
public final class UpgradePreparer {
    private final KubeClient kube;

    /**
     * The target of an upgrade.
     *
     * @param to a version or range, which becomes the pin; empty for the newest
     * @param channel empty to keep the current channel
     * @param unpin remove the pin
     * @param retry retry releases that failed and were rolled back
     * @param addEdge go straight to {@code to}, even if the channel has no edge to it
     * @param annotations others to set with the upgrade; an empty value removes one
     */
    public record UpgradeRequest(
            String to, String channel, boolean unpin, boolean retry, boolean addEdge, Map<String, String> annotations) {
        public UpgradeRequest(String to, String channel, boolean unpin, boolean retry) {
            this(to, channel, unpin, retry, false, Map.of());
        }
    }

    /** An operator, and the changes to its Subscription. */
    private record Edit(InstalledOperator operator, SubscriptionPatchBuilder patch) {
        Edit(InstalledOperator operator) {
            this(operator, new SubscriptionPatchBuilder(operator.requireSubscription()));
        }

        Edit pin(String version) {
            patch.annotate(UpgradeAnnotations.VERSION, version);
            return this;
        }

        Optional<ReleasePreview> destinationIn(ChangePreview preview) {
            return SubscriptionChangeGoal.destination(preview, operator.packageName());
        }
    }

    public UpgradePreparer(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * If no version is given, a single-version pin moves to the newest release, and a range is kept and limits the
     * upgrade.
     */
    public PreparedOperatorChange upgrade(ObjectKey name, UpgradeRequest request) {
        return upgrade(name, List.of(), request);
    }

    /**
     * @param peers other operators that are to be upgraded. Those that would share this one's InstallPlans are part of
     *     the change, because two pinned operators that need each other cannot move one at a time.
     */
    public PreparedOperatorChange upgrade(ObjectKey name, List<ObjectKey> peers, UpgradeRequest request) {
        List<InstalledOperator> all = InstalledOperator.all(kube, name.namespace());
        InstalledOperator operator = InstalledOperator.find(kube, all, name);
        List<Edit> edits = new ArrayList<>(List.of(edit(operator, request)));
        all.stream().filter(other -> peers.contains(other.key())).forEach(other -> edits.add(edit(other, request)));
        List<Edit> movingPins = edits.stream()
                .filter(edit -> request.to().isEmpty()
                        && VersionPin.textOf(edit.patch.result())
                                .filter(UpgradePreparer::isOneVersion)
                                .isPresent())
                .toList();
        if (edits.size() > 1 || !movingPins.isEmpty()) {
            ChangePreview newest = new PreviewClient(kube)
                    .of(edits.stream()
                            .map(edit -> movingPins.contains(edit)
                                    ? new SubscriptionPatchBuilder(edit.patch.result())
                                            .annotate(UpgradeAnnotations.VERSION, "")
                                            .result()
                                    : edit.patch.result())
                            .toList());
            movingPins.forEach(edit ->
                    edit.destinationIn(newest).map(ReleasePreview::version).ifPresent(edit::pin));
            edits.subList(1, edits.size())
                    .removeIf(peer -> peer.destinationIn(newest).isEmpty());
        }
        PreparedOperatorChange change = prepare(edits);
        edits.get(0)
                .destinationIn(change.preview())
                .filter(UpgradePreparer::needsRollback)
                .ifPresent(earlier -> {
                    throw new InputException(
                            earlier.version() + " is older than the installed version " + earlier.fromVersion()
                                    + "; to roll back, run: jolm rollback " + operator.name() + " -n "
                                    + operator.namespace() + " --to "
                                    + earlier.version());
                });
        return change;
    }

    private static Edit edit(InstalledOperator operator, UpgradeRequest request) {
        var edit = new Edit(operator);
        request.annotations().forEach(edit.patch::annotate);
        if (!request.channel().isEmpty()) {
            edit.patch.specify("channel", request.channel());
        }
        if (request.retry()) {
            edit.patch.annotate(UpgradeAnnotations.RETRY, KubeTimeFormat.format(Instant.now()));
        }
        if (request.addEdge()) {
            edit.patch.annotate(
                    AddedUpgradeEdge.ANNOTATION,
                    edgeTo(request.to(), "--to", operator).toString());
        }
        if (request.unpin()) {
            return edit.pin("");
        }
        return request.to().isEmpty()
                ? edit
                : edit.pin(VersionPin.parse(request.to()).toString());
    }

    static AddedUpgradeEdge edgeTo(String to, String flag, InstalledOperator operator) {
        Version from = operator.newest()
                .flatMap(ClusterServiceVersion::version)
                .orElseThrow(() ->
                        new InputException(operator.packageName() + " has no installed version to add an edge from"));
        return oneVersion(to)
                .filter(version -> version.compareTo(from) > 0)
                .map(version -> new AddedUpgradeEdge(from, version))
                .orElseThrow(() -> new FlagHintException(
                        "an edge needs one whole version above the installed " + from + "; specify it",
                        flag + " VERSION"));
    }

    /** Pins to a version or range, which may cause an upgrade, a rollback or no change. */
    public PreparedOperatorChange pin(ObjectKey name, String version) {
        return repin(name, VersionPin.parse(version).toString());
    }

    public PreparedOperatorChange unpin(ObjectKey name) {
        return repin(name, "");
    }

    private PreparedOperatorChange repin(ObjectKey name, String pin) {
        List<InstalledOperator> all = InstalledOperator.all(kube, name.namespace());
        return repin(all, new Edit(InstalledOperator.find(kube, all, name)).pin(pin));
    }

    /**
     * @param to a version; empty for the release at which the last upgrade began
     * @param annotations others to set with the pin; an empty value removes one
     */
    public PreparedOperatorChange rollback(ObjectKey name, String to, Map<String, String> annotations) {
        List<InstalledOperator> all = InstalledOperator.all(kube, name.namespace());
        InstalledOperator operator = InstalledOperator.find(kube, all, name);
        String version =
                to.isEmpty() ? previous(operator) : VersionPin.parse(to).toString();
        Edit edit = new Edit(operator).pin(version);
        annotations.forEach(edit.patch::annotate);
        PreparedOperatorChange change = repin(all, edit);
        change.destination()
                .filter(next -> next.action() == ReleasePreview.Action.Upgrade)
                .ifPresent(later -> {
                    throw new InputException(
                            later.version() + " is newer than the installed release; to upgrade, run: jolm upgrade "
                                    + operator.name() + " -n " + operator.namespace() + " --to " + later.version());
                });
        return change;
    }

    /**
     * If a rollback is refused, also lowers the pins of the operators that were upgraded together with this one. The manager
     * takes along those whose pins allow it.
     */
    private PreparedOperatorChange repin(List<InstalledOperator> all, Edit pinned) {
        List<Edit> edits = new ArrayList<>(List.of(pinned));
        PreparedOperatorChange alone = prepare(edits);
        if (alone.preview().problems().stream()
                .noneMatch(problem -> problem.reason().equals(GroupResolutionOutcome.Failed.ROLLBACK_REFUSED))) {
            return alone;
        }
        JointRollback.companions(
                        edits.get(0).patch.result(),
                        all.stream()
                                .flatMap(other -> other.subscription().stream())
                                .toList())
                .forEach((name, earlier) -> InstalledOperator.named(all, name)
                        .filter(other -> VersionPin.excludes(other.requireSubscription(), earlier.parsedVersion()))
                        .ifPresent(other -> edits.add(new Edit(other).pin(earlier.version()))));
        return edits.size() == 1 ? alone : prepare(edits);
    }

    private PreparedOperatorChange prepare(List<Edit> edits) {
        ChangePreview shown = new PreviewClient(kube)
                .of(edits.stream().map(edit -> edit.patch.result()).toList());
        for (Edit edit : edits) {
            shown = requireInsidePin(shown, edit.patch.result(), edit.operator);
        }
        ChangePreview preview = shown;
        // The change has ended when the operator with the last step runs.
        Edit last = Collections.max(
                edits,
                comparing(edit ->
                        edit.destinationIn(preview).map(ReleasePreview::step).orElse(0)));
        SubscriptionChangeGoal desiredRelease = SubscriptionChangeGoal.of(preview, last.operator.packageName());
        return new PreparedOperatorChange(
                kube,
                last.patch.result(),
                edits.stream()
                        .filter(edit -> !edit.equals(last) && !edit.patch.isEmpty())
                        .map(edit -> edit.patch.result())
                        .toList(),
                edits.stream()
                        .flatMap(edit -> edit.patch.edits(desiredRelease).stream())
                        .toList(),
                preview,
                Optional.of(desiredRelease).filter(any -> !preview.changesNothing() || preview.reconfigures()),
                Optional.empty());
    }

    /**
     * The manager keeps an operator running when its pin cannot be satisfied, but for this command that is an error.
     */
    private static ChangePreview requireInsidePin(
            ChangePreview preview, Subscription edited, InstalledOperator operator) {
        Optional<Version> end = SubscriptionChangeGoal.destination(preview, operator.packageName())
                .flatMap(last -> Version.tolerant(last.version()))
                .or(() -> operator.newest().flatMap(ClusterServiceVersion::version));
        Optional<VersionPin> missed = VersionPin.of(edited)
                .filter(pin -> end.filter(version -> !pin.contains(version)).isPresent());
        if (preview.isRefused() || missed.isEmpty()) {
            return preview;
        }
        String message = operator.packageName() + " cannot reach " + missed.get() + ", and would stop at "
                + end.orElseThrow() + "; 'jolm show " + operator.packageName() + " -n " + operator.namespace()
                + "' lists its releases";
        return ChangePreview.unchanged(
                preview.namespace(), List.of(new Problem("VersionUnreachable", message)), preview.notes());
    }

    private static String previous(InstalledOperator operator) {
        return ReleaseHistory.of(operator.requireSubscription())
                .previous()
                .map(ReleaseHistoryEntry::version)
                .orElseThrow(() -> new FlagHintException(
                        operator.packageName() + " has no earlier release that ran in namespace " + operator.namespace()
                                + "; specify a version",
                        "--to VERSION"));
    }

    private static boolean isOneVersion(String pin) {
        return oneVersion(pin).isPresent();
    }

    private static Optional<Version> oneVersion(String pin) {
        return Version.strict(pin.replaceFirst("^=*v?", ""));
    }

    private static boolean needsRollback(ReleasePreview change) {
        return change.action() == ReleasePreview.Action.Rollback;
    }
}
