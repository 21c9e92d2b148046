package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.engine.subscription.SubscriptionResolver;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.ReconcileDelayTracker;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.bundle.DriftRepairResultStore;
import dev.jolm.manager.v0.install.InvalidBundleStore;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reconcile of a namespace: resolves its Subscriptions and ensures that each group of them has the right
 * InstallPlan.
 */
final class NamespaceSubscriptionSyncer {

    private static final List<String> INSTALLING_RECONCILERS =
            List.of("plan", "csv", "target-rbac", "upkeep", "operatorcondition");

    /** The dependencies that reconciles and previews share. */
    record Context(
            OlmCaches olm,
            RbacCaches rbac,
            Clock clock,

            NamespaceResolutionScopeBuilder scopes,
            UnpackedBundleCache unpacker,
            DriftRepairResultStore driftReports,
            InvalidBundleStore invalidBundles,
            ReconcileDelayTracker delays,
            ManagerMetrics metrics) {}

    private final Context context;
    private final NamespaceInstallPlanManager plans;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final NonBlockingBundleReader bundles;
    private final Map<String, List<SkippedRelease>> skipped = new HashMap<>();
    private @Nullable ApiException contested;

    NamespaceSubscriptionSyncer(
            Context context,
            NamespaceInstallPlanManager plans,
            List<Subscription> subscriptions,
            NonBlockingBundleReader bundles) {
        this.context = context;
        this.plans = plans;
        this.namespace = subscriptions.get(0).namespace();
        this.subscriptions = subscriptions;
        this.bundles = bundles;
    }

    List<SubscriptionStatusInputs> resolveAndPlan(List<CatalogSource> sources) {
        OperatorGroupLookupResult choice =
                OperatorGroupLookupResult.of(namespace, context.olm().groups.in(namespace));
        if (choice instanceof OperatorGroupLookupResult.Unusable unusable) {
            return subscriptions.stream()
                    .map(subscription -> withoutGroup(subscription, unusable))
                    .toList();
        }
        OperatorGroup group = ((OperatorGroupLookupResult.Usable) choice).group();
        var resolver = new SubscriptionResolver(
                context.scopes.scopeOf(group, sources),
                subscriptions,
                context.olm().originals(namespace));
        var proposer = new InstallPlanProposer(context, subscriptions, bundles);
        return proposer.resolve(resolver, context.metrics::resolved).stream()
                .map(proposer::propose)
                .flatMap(proposal -> ensurePlan(proposal, group).stream())
                .toList();
    }

    /** Throws if an InstallPlan was not written because another client keeps changing or deleting it. */
    void failIfContested() {
        if (contested != null) {
            throw contested;
        }
    }

    private SubscriptionStatusInputs withoutGroup(
            Subscription subscription, OperatorGroupLookupResult.Unusable unusable) {
        MissingInstallPlanCause planBlocker = unusable.reason().equals(OperatorGroupLookupResult.NOT_READY)
                ? new MissingInstallPlanCause.Transient(SubscriptionReason.Resolving, unusable.message())
                : new MissingInstallPlanCause.Unresolved(
                        GroupResolutionOutcome.Reason.ErrorPreventedResolution, unusable.reason(), unusable.message());
        ClusterServiceVersion csv = context.olm()
                .csvs
                .get(namespace, subscription.status().installedCSV())
                .filter(found -> !found.isCopy())
                .orElse(null);
        return syncResult(
                ResolvedSubscription.unresolved(subscription, csv),
                Optional.of(planBlocker),
                plans.keep(List.of(subscription)),
                false);
    }

    private List<SubscriptionStatusInputs> ensurePlan(InstallPlanProposer.Proposal proposal, OperatorGroup group) {
        proposal.group().members().forEach(this::fetchAhead);
        if (!proposal.undecided()) {
            proposal.members()
                    .forEach(member -> skipped.put(
                            member.name(),
                            proposal.skipped().getOrDefault(member.spec().name(), List.of())));
        }
        Optional<MissingInstallPlanCause> planBlocker = proposal.blocker();
        Optional<InstallPlan> plan;
        try {
            plan = proposal.undecided() ? plans.keep(proposal.members()) : plans.ensure(proposal, group);
        } catch (ApiException e) {
            if (!e.isContested()) {
                throw e;
            }
            contested = e;
            // An operator that only awaits an upgrade stays ready.
            if (proposal.group().members().stream()
                    .anyMatch(member -> member.installed() == null || member.lacksDependency())) {
                planBlocker = Optional.of(
                        new MissingInstallPlanCause.Transient(SubscriptionReason.Resolving, e.getMessage()));
            }
            plan = plans.keep(proposal.members());
        } catch (BundlePendingException e) {
            planBlocker = Optional.of(new MissingInstallPlanCause.Unpacking(e.getMessage(), e.isDelayed()));
            plan = plans.keep(proposal.members());
        } catch (BundleUnavailableException e) {
            // The bundle was fetched earlier, but is no longer in the cache or in its registry.
            proposal.releases()
                    .forEach(release -> context.unpacker.forget(release.bundle().catalogKey()));
            planBlocker = Optional.of(new MissingInstallPlanCause.UnpackFailed(
                    InstallPlanProposer.UNPACK_FAILED + e.getMessage(),
                    context.clock().instant()));
            plan = plans.keep(proposal.members());
        }
        return syncResults(proposal.group().members(), planBlocker, plan, group.failsForward());
    }

    /** Prefetches the next bundle, so that a multi-step upgrade does not wait for the registry between steps. */
    private void fetchAhead(ResolvedSubscription member) {
        SelectedBundle upcoming = member.upcoming();
        if (upcoming != null && !member.subscription().needsApproval()) {
            context.unpacker.unpack(upcoming, bundles);
        }
    }

    private List<SubscriptionStatusInputs> syncResults(
            List<ResolvedSubscription> members,
            Optional<MissingInstallPlanCause> planBlocker,
            Optional<InstallPlan> plan,
            boolean failForward) {
        Predicate<ResolvedSubscription> concerned = member -> member.lacksDependency()
                || plan.flatMap(open -> SubscriptionStatusInputs.releaseFor(member.subscription(), open))
                        .isPresent();
        // If the plan concerns no Subscription in particular, all of them report it.
        boolean forAll = members.stream().noneMatch(concerned);
        return members.stream()
                .map(member -> syncResult(
                        member, planBlocker, plan.filter(open -> forAll || concerned.test(member)), failForward))
                .toList();
    }

    private SubscriptionStatusInputs syncResult(
            ResolvedSubscription resolved,
            Optional<MissingInstallPlanCause> planBlocker,
            Optional<InstallPlan> plan,
            boolean failForward) {
        return new SubscriptionStatusInputs(
                resolved,
                planBlocker,
                plan,
                Optional.ofNullable(resolved.installed()).flatMap(csv -> context.driftReports.of(csv.key())),
                delay(resolved, plan),
                skipped.getOrDefault(resolved.name(), SkippedRelease.of(resolved.subscription())),
                failForward);
    }

    /** Why the work on a Subscription's InstallPlan or CSVs is not progressing. */
    private Optional<Problem> delay(ResolvedSubscription resolved, Optional<InstallPlan> plan) {
        return Stream.<Stream<? extends Resource>>of(
                        plan.stream(), Stream.ofNullable(resolved.installed()), resolved.replaced().stream())
                .flatMap(objects -> objects)
                .flatMap(object -> context.delays.of(object.key(), INSTALLING_RECONCILERS).stream()
                        .map(delay -> new Problem(
                                delay.reason(),
                                object.kind() + " " + object.name() + " is delayed because " + delay.message())))
                .findFirst();
    }
}
