package dev.jolm.client.install;

import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Version;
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
import dev.jolm.kube.KubeClient;
import java.time.Instant;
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
     * @param annotations others to set with the upgrade; an empty value removes one
     */
    public record UpgradeRequest(
            String to, String channel, boolean unpin, boolean retry, Map<String, String> annotations) {
        public UpgradeRequest(String to, String channel, boolean unpin, boolean retry) {
            this(to, channel, unpin, retry, Map.of());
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
        InstalledOperator operator = find(name);
        Subscription subscription = operator.requireSubscription();
        var edit = new SubscriptionPatchBuilder(subscription);
        request.annotations().forEach(edit::annotate);
        if (!request.channel().isEmpty()) {
            edit.specify("channel", request.channel());
        }
        if (request.retry()) {
            edit.annotate(UpgradeAnnotations.RETRY, KubeTimeFormat.format(Instant.now()));
        }
        if (request.unpin()) {
            edit.annotate(UpgradeAnnotations.VERSION, "");
        } else if (!request.to().isEmpty()) {
            edit.annotate(
                    UpgradeAnnotations.VERSION, VersionPin.parse(request.to()).toString());
        } else if (VersionPin.textOf(subscription)
                .filter(UpgradePreparer::isOneVersion)
                .isPresent()) {
            newest(edit.result()).ifPresent(version -> edit.annotate(UpgradeAnnotations.VERSION, version));
        }
        PreparedOperatorChange change = prepare(operator, edit);
        change.destination().filter(UpgradePreparer::needsRollback).ifPresent(earlier -> {
            throw new InputException(earlier.version() + " is older than the installed version " + earlier.fromVersion()
                    + "; to roll back, run: jolm rollback " + operator.name() + " -n " + operator.namespace() + " --to "
                    + earlier.version());
        });
        return change;
    }

    /** Pins to a version or range, which may cause an upgrade, a rollback or no change. */
    public PreparedOperatorChange pin(ObjectKey name, String version) {
        return repin(find(name), VersionPin.parse(version).toString());
    }

    public PreparedOperatorChange unpin(ObjectKey name) {
        return repin(find(name), "");
    }

    /** @param to a version; empty for the most recent earlier release that ran */
    public PreparedOperatorChange rollback(ObjectKey name, String to) {
        InstalledOperator operator = find(name);
        String version =
                to.isEmpty() ? previous(operator) : VersionPin.parse(to).toString();
        PreparedOperatorChange change = repin(operator, version);
        change.destination()
                .filter(next -> next.action() == ReleasePreview.Action.Upgrade)
                .ifPresent(later -> {
                    throw new InputException(
                            later.version() + " is newer than the installed release; to upgrade, run: jolm upgrade "
                                    + operator.name() + " -n " + operator.namespace() + " --to " + later.version());
                });
        return change;
    }

    private InstalledOperator find(ObjectKey name) {
        return InstalledOperator.find(kube, name.namespace(), name.name());
    }

    private PreparedOperatorChange repin(InstalledOperator operator, String pin) {
        return prepare(
                operator,
                new SubscriptionPatchBuilder(operator.requireSubscription()).annotate(UpgradeAnnotations.VERSION, pin));
    }

    private PreparedOperatorChange prepare(InstalledOperator operator, SubscriptionPatchBuilder edit) {
        Subscription edited = edit.result();
        ChangePreview preview = requireInsidePin(preview(edited), edited, operator);
        SubscriptionChangeGoal desiredRelease = SubscriptionChangeGoal.of(preview, operator.packageName());
        return new PreparedOperatorChange(
                kube,
                edited,
                edit.edits(desiredRelease),
                preview,
                Optional.of(desiredRelease).filter(any -> !preview.changesNothing() || preview.reconfigures()));
    }

    private ChangePreview preview(Subscription edited) {
        return new PreviewClient(kube).of(edited, Optional.empty());
    }

    private Optional<String> newest(Subscription pinned) {
        Subscription free = new SubscriptionPatchBuilder(pinned)
                .annotate(UpgradeAnnotations.VERSION, "")
                .result();
        return SubscriptionChangeGoal.destination(preview(free), pinned.spec().name())
                .map(ReleasePreview::version);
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
        return Version.strict(pin.replaceFirst("^=*v?", "")).isPresent();
    }

    private static boolean needsRollback(ReleasePreview change) {
        return change.action() == ReleasePreview.Action.Rollback;
    }
}
