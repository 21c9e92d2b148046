package dev.jolm.client.installed;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.engine.health.OperatorHealthStatus;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The state of an operator in a namespace, at any stage of its install. Strings are empty when they do not apply.
 *
 * @param name the Subscription name or, without one, the package or CSV name; {@code jolm why} accepts it
 * @param subscription empty for a CSV without a Subscription
 * @param csv the CSV that runs, or is about to; empty if there is none yet
 * @param upgradingTo the version of a newer CSV that has not begun to roll out
 * @param reason a one-word reason for its health
 * @param catalog {@code namespace/name}
 * @param approval Automatic or Manual
 * @param targets the target namespaces; {@code *} for all
 * @param dependency whether it was installed because another operator needs it
 * @param pin the version or range that it is pinned to
 * @param newer the newest version that the pin excludes
 * @param heldBack why a newer release is not installed, whether because of the pin or another cause
 * @param repairBlocked why some of its objects cannot be restored
 * @param signature what the manager's signature policy verified; empty if it has none
 * @param created the creation time of its Subscription or, without one, of its CSV
 * @param history newest first
 */
public record InstalledOperatorStatus(
        String namespace,
        String name,
        String packageName,
        String displayName,
        String subscription,
        String csv,
        String version,
        String upgradingTo,
        OperatorHealthStatus health,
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
        String repairBlocked,
        String signature,
        String created,
        List<PastRelease> history) {

    private static final Pattern VERSION_IN_NAME = Pattern.compile("[.-]v?(\\d+\\.\\d+.*)$");

    /**
     * An install or upgrade awaiting approval.
     *
     * @param plan the InstallPlan's name
     * @param release the name of the CSV that it would install
     * @param newPermissions the new permissions, if it is held for those
     * @param removedValues the values that it drops from custom resources, if it is held for those
     */
    public record Waiting(String plan, String release, String version, String newPermissions, String removedValues) {}

    /** The user-facing part of a {@link ReleaseHistoryEntry}. */
    public record PastRelease(
            String name,
            String version,
            ReleaseHistoryEntry.Outcome outcome,
            String started,
            String ended,
            String approvedBy,
            String approvedAt) {}

    static InstalledOperatorStatus of(InstalledOperator operator, List<InstallPlan> plans, boolean seesCsvs) {
        Optional<Subscription> subscription = operator.subscription();
        Optional<ClusterServiceVersion> csv = operator.running();
        Optional<Waiting> waiting = subscription.flatMap(found -> waitingPlan(found, plans));
        OperatorHealth health =
                OperatorHealth.of(subscription, Optional.of(operator.csvs()).filter(any -> seesCsvs));
        String csvName = csv.map(Resource::name)
                .orElse(
                        seesCsvs
                                ? ""
                                : subscription
                                        .map(found -> found.status().installedCSV())
                                        .orElse(""));
        return new InstalledOperatorStatus(
                operator.namespace(),
                operator.name(),
                operator.packageName(),
                csv.map(found -> found.spec().displayName())
                        .filter(name -> !name.isBlank())
                        .orElse(operator.packageName()),
                subscription.map(Resource::name).orElse(""),
                csvName,
                csv.map(found -> found.spec().version()).orElseGet(() -> versionIn(csvName)),
                operator.newest()
                        .filter(newest -> !newest.name().equals(csvName))
                        .map(newest -> newest.spec().version())
                        .orElse(""),
                health.status(),
                health.state().reason(),
                health.state().message(),
                subscription.map(found -> found.catalog().toString()).orElse(""),
                subscription.map(found -> found.spec().channel()).orElse(""),
                subscription
                        .map(found -> found.needsApproval() ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC)
                        .orElse(""),
                csv.flatMap(found -> found.annotation(Labels.TARGET_NAMESPACES))
                        .map(targets -> targets.isEmpty() ? List.of("*") : List.of(targets.split(",")))
                        .orElse(List.of()),
                operator.isDependency(),
                subscription.flatMap(VersionPin::textOf).orElse(""),
                subscription
                        .flatMap(VersionPinStatus::of)
                        .map(VersionPinStatus::newer)
                        .orElse(""),
                trueMessage(subscription, SubscriptionConditionType.UpgradeHeldBack),
                waiting.orElse(null),
                trueMessage(subscription, SubscriptionConditionType.Deprecated),
                trueMessage(subscription, SubscriptionConditionType.SelfHealingBlocked),
                subscription
                        .flatMap(found -> found.condition(SubscriptionConditionType.SignatureVerified))
                        .map(Condition::message)
                        .orElse(""),
                subscription
                        .<Resource>map(found -> found)
                        .or(() -> csv)
                        .map(found -> found.text("/metadata/creationTimestamp"))
                        .orElse(""),
                subscription.map(InstalledOperatorStatus::pastReleases).orElse(List.of()));
    }

    private static List<PastRelease> pastReleases(Subscription subscription) {
        return ReleaseHistory.of(subscription).releases().stream()
                .map(past -> new PastRelease(
                        past.name(),
                        past.version(),
                        past.outcome(),
                        past.started(),
                        past.ended(),
                        past.approvedBy(),
                        past.approvedAt()))
                .toList();
    }

    private static String trueMessage(Optional<Subscription> subscription, SubscriptionConditionType type) {
        return subscription
                .flatMap(found -> found.trueCondition(type))
                .map(Condition::message)
                .orElse("");
    }

    /** The Subscription's status is sufficient. The InstallPlan adds detail if the caller can read it. */
    private static Optional<Waiting> waitingPlan(Subscription subscription, List<InstallPlan> plans) {
        Subscription.Status status = subscription.status();
        if (status.installPlanRef() == null || status.currentCSV().equals(status.installedCSV())) {
            return Optional.empty();
        }
        var key =
                new ObjectKey(subscription.namespace(), status.installPlanRef().name());
        Optional<InstallPlan> plan =
                plans.stream().filter(one -> one.key().equals(key)).findFirst();
        boolean waits = plan.map(InstallPlan::awaitsApproval)
                .orElseGet(() -> subscription
                        .condition(SubscriptionConditionType.InstallPlanPending)
                        .filter(pending -> pending.hasReason(InstallPlanPhase.RequiresApproval))
                        .isPresent());
        if (!waits) {
            return Optional.empty();
        }
        String release = status.currentCSV();
        return Optional.of(new Waiting(
                key.name(),
                release,
                plan.flatMap(found -> plannedVersion(found, release)).orElseGet(() -> versionIn(release)),
                plan.flatMap(InstallPlanApprovalHold::of)
                        .map(InstallPlanApprovalHold::permissions)
                        .orElse(""),
                plan.flatMap(InstallPlanApprovalHold::of)
                        .map(InstallPlanApprovalHold::removedValues)
                        .orElse("")));
    }

    private static Optional<String> plannedVersion(InstallPlan plan, String release) {
        try {
            return InstallPlanStepConverter.releases(plan.status()).stream()
                    .filter(one -> one.name().equals(release))
                    .flatMap(one -> one.version().stream())
                    .map(Version::toString)
                    .findFirst();
        } catch (InputException edited) {
            return Optional.empty();
        }
    }

    /** Release names end in the version only by convention. */
    private static String versionIn(String release) {
        Matcher version = VERSION_IN_NAME.matcher(release);
        return version.find() ? version.group(1) : release;
    }
}
