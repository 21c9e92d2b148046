package dev.jolm.client.troubleshoot;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanConditionType;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.InstallPlanReason;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.client.catalog.CatalogSourceSummary;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import dev.jolm.client.troubleshoot.TroubleshootingReport.State;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.engine.health.OperatorHealthStatus;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.ReconcileDelayTracker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks a Subscription, its CatalogSource and its InstallPlan. jolm's status messages include remedies; this adds them
 * to upstream OLM's.
 */
final class SubscriptionTroubleshooter {
    private static final int MAX_LISTED = 8;

    private final PermissionTolerantReader reader;
    private final Subscription subscription;

    /** Upstream OLM has no such condition. */
    private final Optional<Condition> ready;

    SubscriptionTroubleshooter(PermissionTolerantReader reader, Subscription subscription) {
        this.reader = reader;
        this.subscription = subscription;
        this.ready = subscription.condition(SubscriptionConditionType.Ready);
    }

    boolean isReady() {
        return ready.filter(Condition::holds).isPresent();
    }

    ObjectCheckResult subscription() {
        String channel = subscription.spec().channel();
        String detail = "package " + subscription.spec().name() + (channel.isEmpty() ? "" : ", channel " + channel);
        Optional<RootCause> cause = subscription
                .trueCondition(SubscriptionConditionType.ResolutionFailed)
                .map(failed -> ready.isPresent()
                        ? RootCause.of((ready.get().holds() ? failed : ready.get()).problem())
                        : UpstreamStatusExplainer.unresolved(reader, subscription, failed))
                .or(() -> subscription
                        .trueCondition(SubscriptionConditionType.BundleUnpackFailed)
                        .map(failed -> new RootCause(
                                failed.type(),
                                failed.message(),
                                unlessStated(UpstreamStatusExplainer.unpackFailed(subscription)))));
        State state = cause.isPresent()
                ? State.Failed
                : subscription.status().lastUpdated().isEmpty() ? State.Waiting : State.OK;
        return new ObjectCheckResult(
                new TroubleshootingReport.Link(Subscription.TYPE.kind(), subscription.name(), state, detail), cause);
    }

    ObjectCheckResult catalog() {
        ObjectKey key = subscription.catalog();
        PermissionTolerantReader.Lookup found = reader.get(CatalogSource.TYPE, key);
        boolean unseen = subscription
                        .condition(SubscriptionConditionType.CatalogSourcesUnhealthy)
                        .filter(Condition::holds)
                        .isPresent()
                && subscription.status().catalogHealth().stream()
                        .noneMatch(seen -> seen.catalogSourceRef().key().equals(key));
        if (found.hidden() && !unseen) {
            return ObjectCheckResult.hidden(CatalogSource.TYPE, key.toString());
        }
        if (found.object().isEmpty()) {
            return missingCatalog();
        }
        if (unseen && !key.namespace().equals(subscription.namespace())) {
            return ObjectCheckResult.of(
                            CatalogSource.TYPE,
                            key.toString(),
                            State.Failed,
                            "not visible from " + subscription.namespace())
                    .because(
                            "CatalogNotVisible",
                            "CatalogSource " + key + " is neither in namespace " + subscription.namespace()
                                    + " nor in the global catalog namespace",
                            "create it in one of those, and set the Subscription's spec.sourceNamespace to match");
        }
        return catalogState(CatalogSource.of(found.object().get().json()));
    }

    /** Notes on releases blocked by a pin, a hold or a rollback, and on blocked repair and delayed work, unless they repeat the root cause. */
    Stream<String> notes(Optional<RootCause> cause) {
        return Stream.of(
                        SubscriptionConditionType.SelfHealingBlocked,
                        SubscriptionConditionType.Pinned,
                        SubscriptionConditionType.RolledBack,
                        SubscriptionConditionType.UpgradeHeldBack,
                        SubscriptionConditionType.ReconcileDelayed)
                .flatMap(type -> subscription.condition(type).stream())
                .filter(note ->
                        cause.filter(reported -> repeats(note, reported)).isEmpty())
                .map(note -> note.hasType(SubscriptionConditionType.SelfHealingBlocked)
                        ? note.type() + ": " + note.message()
                        : note.message());
    }

    private boolean repeats(Condition note, RootCause cause) {
        if (note.hasType(SubscriptionConditionType.RolledBack)) {
            // After a missed deadline, the note also says why that release failed.
            return note.hasReason(SubscriptionReason.Refused)
                    && ready.filter(found -> found.reason().equals(cause.reason()))
                            .isPresent()
                    && ReleaseHistory.of(subscription)
                            .current()
                            .filter(entry -> entry.outcome() == ReleaseHistoryEntry.Outcome.Abandoned)
                            .isEmpty();
        }
        if (note.hasType(SubscriptionConditionType.ReconcileDelayed)) {
            return cause.message().contains(note.message());
        }
        return note.type().equals(cause.reason())
                || (note.hasType(SubscriptionConditionType.Pinned)
                        && note.reason().equals(cause.reason()));
    }

    /** Old InstallPlans are pruned, so a missing one is not an error. */
    Optional<ObjectCheckResult> plan(boolean running) {
        ObjectReference reference = subscription.status().installPlanRef();
        if (reference == null) {
            return Optional.empty();
        }
        PermissionTolerantReader.Lookup found =
                reader.get(InstallPlan.TYPE, new ObjectKey(subscription.namespace(), reference.name()));
        return found.hidden()
                ? Optional.of(ObjectCheckResult.hidden(InstallPlan.TYPE, reference.name()))
                : found.object().map(plan -> plan(InstallPlan.of(plan.json()), running));
    }

    /** Why the operator is unhealthy although no check failed; empty if it is healthy. */
    Optional<RootCause> remainingProblem(CsvTroubleshooter release) {
        if (ready.isPresent()) {
            OperatorHealth health = OperatorHealth.of(Optional.of(subscription), release.visibleCsvs());
            return health.status() == OperatorHealthStatus.Healthy
                    ? subscription
                            .trueCondition(SubscriptionConditionType.SelfHealingBlocked)
                            .map(blocked -> new RootCause(blocked.type(), blocked.message(), ""))
                    : Optional.of(RootCause.of(health.state()));
        }
        return subscription
                .trueCondition(SubscriptionConditionType.InstallPlanFailed)
                .or(() -> subscription
                        .trueCondition(SubscriptionConditionType.InstallPlanPending)
                        .or(() -> subscription.trueCondition(SubscriptionConditionType.BundleUnpacking))
                        .filter(pending -> !release.isRunning()))
                .map(found ->
                        new RootCause(found.type(), found.message().isEmpty() ? found.reason() : found.message(), ""))
                .or(() -> release.isRunning()
                        ? Optional.empty()
                        : Optional.of(UpstreamStatusExplainer.noRelease(subscription, release.isHidden())));
    }

    /** Uses the catalogs listed in the Subscription's status, which needs no extra permissions. */
    private ObjectCheckResult missingCatalog() {
        ObjectKey key = subscription.catalog();
        List<ObjectKey> seen = subscription.status().catalogHealth().stream()
                .map(health -> health.catalogSourceRef().key())
                .filter(other -> !other.equals(key))
                .toList();
        List<ObjectKey> known = seen.isEmpty()
                ? reader
                        .listQuietly(
                                CatalogSource.TYPE,
                                ListOptions.in(key.namespace()).onlyMetadata())
                        .stream()
                        .map(Resource::key)
                        .toList()
                : seen;
        String hint = UntrustedTextFormatter.nearest(
                        key.name(), known.stream().map(ObjectKey::name).toList())
                .flatMap(name -> known.stream()
                        .filter(other -> other.name().equals(name))
                        .findFirst())
                .map(closest -> "; did you mean " + closest + "?")
                .orElse(
                        known.isEmpty()
                                ? ""
                                : "; available catalogs: " + UntrustedTextFormatter.list(known, MAX_LISTED));
        return ObjectCheckResult.of(CatalogSource.TYPE, key.toString(), State.Failed, "does not exist")
                .because(
                        "CatalogNotFound",
                        "CatalogSource " + key + " does not exist" + hint,
                        "correct the Subscription's spec.source and spec.sourceNamespace, or create the CatalogSource");
    }

    private ObjectCheckResult catalogState(CatalogSource catalog) {
        String state = catalog.text("/status/connectionState/lastObservedState");
        String name = catalog.key().toString();
        CatalogSourceSummary.Health health = CatalogSourceSummary.Health.of(catalog);
        if (health == CatalogSourceSummary.Health.Ready) {
            return catalog.updateFailure()
                    .map(failure -> ObjectCheckResult.of(CatalogSource.TYPE, name, State.Waiting, failure.message()))
                    .orElseGet(() -> ObjectCheckResult.of(CatalogSource.TYPE, name, State.OK, state));
        }
        String statusMessage = catalog.status().message();
        String detail = (state.isEmpty() ? "not loaded yet" : state)
                + catalog.status().conditions().stream()
                        .filter(found -> found.hasType(CatalogSourceConditionType.ReconcileDelayed))
                        .map(delay -> "; " + delay.message())
                        .findFirst()
                        .orElse("");
        if (health != CatalogSourceSummary.Health.Failing
                && ready.filter(found -> found.hasReason(SubscriptionReason.WaitingForCatalog))
                        .isPresent()) {
            // The manager is loading it, so there is nothing to fix.
            return ObjectCheckResult.of(CatalogSource.TYPE, name, State.Waiting, detail);
        }
        return ObjectCheckResult.of(
                        CatalogSource.TYPE,
                        name,
                        health == CatalogSourceSummary.Health.Failing ? State.Failed : State.Waiting,
                        detail)
                .because(
                        "CatalogNotReady",
                        "CatalogSource " + name + " is not ready: "
                                + (statusMessage.isEmpty() ? detail : statusMessage),
                        statusMessage.isEmpty()
                                ? "check its spec.image or spec.address, that OLM is running, and its pod if it has one: kubectl -n "
                                        + catalog.namespace() + " get pods -l olm.catalogSource=" + catalog.name()
                                : "");
    }

    private ObjectCheckResult plan(InstallPlan plan, boolean running) {
        String phase = plan.status().phase();
        String releases = UntrustedTextFormatter.list(plan.spec().clusterServiceVersionNames(), 3);
        if (plan.isIn(InstallPlanPhase.Complete)) {
            return ObjectCheckResult.of(InstallPlan.TYPE, plan.name(), State.OK, phase);
        }
        if (plan.isIn(InstallPlanPhase.RequiresApproval)) {
            String problem = plan.status().message().isEmpty()
                    ? ""
                    : "; it would currently fail: " + plan.status().message();
            String command = OperatorHealth.approveCommand(plan);
            String detail = "awaits approval for " + releases
                    + (RemovedCrdFields.listedOn(plan).isPresent() ? ", which drops values that users have set" : "");
            return running
                    ? ObjectCheckResult.of(
                            InstallPlan.TYPE, plan.name(), State.Waiting, detail + ": " + command + problem)
                    : ObjectCheckResult.of(InstallPlan.TYPE, plan.name(), State.Waiting, detail)
                            .because(phase, "InstallPlan " + plan.name() + " awaits approval" + problem, command);
        }
        Optional<Condition> stopped =
                plan.condition(InstallPlanConditionType.Installed).filter(installed -> !installed.holds());
        String statusMessage = plan.status().message().isEmpty()
                ? stopped.map(Condition::message).orElse("")
                : plan.status().message();
        Optional<Condition> delay = subscription.trueCondition(SubscriptionConditionType.ReconcileDelayed);
        boolean retrying = delay.filter(found -> found.reason().equals(ReconcileDelayTracker.RETRYING))
                .isPresent();
        if ((statusMessage.isEmpty() || retrying) && !plan.isIn(InstallPlanPhase.Failed)) {
            return ObjectCheckResult.of(InstallPlan.TYPE, plan.name(), State.Waiting, "installing " + releases)
                    .because(delay.map(found -> new RootCause("Installing", found.message(), ""))
                            .orElseGet(() -> new RootCause(
                                    "Installing",
                                    "InstallPlan " + plan.name() + " is installing " + releases,
                                    "wait for it to complete")));
        }
        String reason = ready.filter(found -> !found.holds() && plan.isIn(InstallPlanPhase.Failed))
                .or(() -> stopped)
                .map(Condition::reason)
                .orElse(InstallPlanReason.InstallComponentFailed.name());
        return ObjectCheckResult.of(InstallPlan.TYPE, plan.name(), State.Failed, phase)
                .because(reason, statusMessage, unlessStated(UpstreamStatusExplainer.planStopped(plan, statusMessage)));
    }

    private String unlessStated(String remedy) {
        return ready.isPresent() ? "" : remedy;
    }
}
