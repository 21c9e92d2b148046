package dev.jolm.manager.v0.subscription;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.engine.subscription.ResolvedSubscriptionGroup;
import dev.jolm.engine.subscription.SubscriptionResolver;
import dev.jolm.engine.subscription.UpgradeSimulator;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.upstream.AdoptedReleaseFinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Resolves the Subscriptions of a namespace and fetches the chosen bundles. It writes nothing, so previews use it too.
 */
final class InstallPlanProposer implements UpgradeSimulator.Bundles {
    static final String UNPACK_FAILED = "Bundle unpacking failed: ";

    /**
     * What one group of Subscriptions should install.
     *
     * @param releases fetched and ready to render, dependencies first; empty while undecided
     * @param undecided whether the result is still unknown, in which case the existing InstallPlan is kept
     * @param skipped the invalid releases that these pass over, by package
     */
    record Proposal(
            ResolvedSubscriptionGroup group,
            Optional<MissingInstallPlanCause> blocker,
            List<ResolvedRelease> releases,
            boolean undecided,
            Map<String, List<SkippedRelease>> skipped) {
        List<Subscription> members() {
            return group.subscriptions();
        }
    }

    private record InvalidChoice(SelectedBundle choice, SkippedRelease release) {}

    private final NamespaceSubscriptionSyncer.Context context;
    private final NonBlockingBundleReader bundles;
    private final AdoptedReleaseFinder adopted;
    private final Map<BundleId, UnpackedBundleCache.Result> unpacked = new HashMap<>();
    private final Map<BundleId, InvalidChoice> invalid = new LinkedHashMap<>();

    /** @param subscriptions all Subscriptions of the namespace; they need not exist in the cluster */
    InstallPlanProposer(
            NamespaceSubscriptionSyncer.Context context,
            List<Subscription> subscriptions,
            NonBlockingBundleReader bundles) {
        this.context = context;
        this.bundles = bundles;
        this.adopted = new AdoptedReleaseFinder(context.olm(), subscriptions);
    }

    @Override
    public List<ResolvedSubscriptionGroup> resolve(SubscriptionResolver resolver) {
        return resolve(resolver, (took, solved) -> {});
    }

    /** @param onResolved receives the duration and success of each resolver run */
    List<ResolvedSubscriptionGroup> resolve(SubscriptionResolver resolver, BiConsumer<Duration, Boolean> onResolved) {
        Map<BundleId, BundleClusterRequirements> knownRequirements =
                context.unpacker().knownRequirements();
        List<ResolvedSubscriptionGroup> groups;
        // A fetched bundle can have requirements that the cluster does not meet. Resolution then runs again with them.
        do {
            long started = System.nanoTime();
            groups = resolver.resolve(knownRequirements, invalid.keySet());
            onResolved.accept(
                    Duration.ofNanos(System.nanoTime() - started),
                    groups.stream().noneMatch(group -> group.outcome() instanceof GroupResolutionOutcome.Failed));
        } while (fetch(groups, knownRequirements) || findInvalid(groups));
        return groups;
    }

    @Override
    public List<ResolvedRelease> releases(ResolvedSubscriptionGroup group) {
        return propose(group).releases();
    }

    @Override
    public ObjectNode csv(SelectedBundle choice, ResolvedRelease release) {
        // Later steps compare their permissions with those of the bundle in this annotation.
        ObjectNode csv = bundles.read(release.bundle()).csv().json().deepCopy();
        csv.withObject("/metadata/annotations")
                .put(Labels.PROPERTIES, release.properties())
                .put(BundleRef.ANNOTATION, Json.tree(release.bundle()).toString());
        return csv;
    }

    /** Fetches the chosen bundles, and returns whether any has requirements that were not known before. */
    private boolean fetch(
            List<ResolvedSubscriptionGroup> groups, Map<BundleId, BundleClusterRequirements> knownRequirements) {
        List<SelectedBundle> choices = groups.stream()
                .flatMap(group -> group.outcome().choices().stream())
                .filter(choice -> adopted.of(choice).isEmpty())
                .toList();
        choices.forEach(choice -> context.unpacker().prefetch(choice, bundles));
        boolean changed = false;
        for (SelectedBundle choice : choices) {
            UnpackedBundleCache.Result result = unpacked.computeIfAbsent(
                    choice.id(), id -> context.unpacker().unpack(choice, bundles));
            if (result instanceof UnpackedBundleCache.Unpacked bundle
                    && !bundle.needs()
                            .equals(knownRequirements.getOrDefault(
                                    choice.id(), choice.bundle().needs()))) {
                knownRequirements.put(choice.id(), bundle.needs());
                changed = true;
            }
        }
        return changed;
    }

    /** The group must come from {@link #resolve}. */
    Proposal propose(ResolvedSubscriptionGroup group) {
        if (group.outcome() instanceof GroupResolutionOutcome.Failed failed) {
            return new Proposal(
                    group,
                    Optional.of(unresolved(failed)),
                    List.of(),
                    !failed.awaited().isEmpty(),
                    Map.of());
        }
        Optional<MissingInstallPlanCause> planBlocker =
                unpackBlocker(group.outcome().choices());
        if (planBlocker.isPresent() || awaitsInstalledRelease(group)) {
            return new Proposal(group, planBlocker, List.of(), true, Map.of());
        }

        return new Proposal(
                group,
                planBlocker,
                group.outcome().choices().stream()
                        .map(choice -> adopted.of(choice).orElseGet(() -> group.release(choice, fetched(choice))))
                        .toList(),
                false,
                skippedBy(group));
    }

    private Map<String, List<SkippedRelease>> skippedBy(ResolvedSubscriptionGroup group) {
        Map<String, List<SkippedRelease>> skipped = new TreeMap<>();
        for (SelectedBundle choice : group.outcome().choices()) {
            invalid.values().stream()
                    .filter(found -> found.choice
                                    .bundle()
                                    .packageName()
                                    .equals(choice.bundle().packageName())
                            && found.choice.replaces().equals(choice.replaces())
                            && !invalid.containsKey(choice.id()))
                    .forEach(found -> skipped.computeIfAbsent(choice.bundle().packageName(), name -> new ArrayList<>())
                            .add(found.release));
        }
        return skipped;
    }

    /** Notes the chosen upgrades that are known to be invalid, and returns whether any is new. */
    private boolean findInvalid(List<ResolvedSubscriptionGroup> groups) {
        int known = invalid.size();
        for (ResolvedSubscriptionGroup group : groups) {
            for (SelectedBundle choice : group.outcome().choices()) {
                if (!choice.rollback()
                        && unpacked.get(choice.id()) instanceof UnpackedBundleCache.Unpacked bundle
                        && !Subscription.converts(
                                group.subscriptions(), choice.bundle().packageName())) {
                    context.invalidBundles()
                            .find(group.subscriptions().get(0).namespace(), bundle.ref())
                            .or(() -> group.subscriptions().stream()
                                    .flatMap(member -> SkippedRelease.of(member).stream())
                                    .filter(stored ->
                                            stored.name().equals(bundle.ref().name())
                                                    && stored.digest()
                                                            .equals(bundle.ref().digest()))
                                    .findFirst())
                            .ifPresent(release -> invalid.putIfAbsent(choice.id(), new InvalidChoice(choice, release)));
                }
            }
        }
        return invalid.size() > known;
    }

    /** A transient problem in the running release must not discard the upgrade's InstallPlan and its approval. */
    private static boolean awaitsInstalledRelease(ResolvedSubscriptionGroup group) {
        return group.outcome().choices().isEmpty()
                && group.members().stream()
                        .flatMap(member -> member.notes().stream())
                        .anyMatch(note -> note.reason() == UpgradeHeldBackNote.Reason.AwaitingInstalledRelease);
    }

    private MissingInstallPlanCause unresolved(GroupResolutionOutcome.Failed failed) {
        if (failed.awaited().isEmpty()) {
            return new MissingInstallPlanCause.Unresolved(failed.reason(), failed.cause(), failed.message());
        }
        List<ObjectKey> loading =
                failed.awaited().stream().filter(context.scopes()::isBeingRead).toList();
        return loading.isEmpty()
                ? new MissingInstallPlanCause.Unresolved(
                        failed.reason(), SubscriptionReason.CatalogUnavailable.name(), failed.message())
                : new MissingInstallPlanCause.Transient(
                        SubscriptionReason.WaitingForCatalog,
                        "CatalogSource " + UntrustedTextFormatter.list(loading, 3) + " is being read");
    }

    private Optional<MissingInstallPlanCause> unpackBlocker(List<SelectedBundle> choices) {
        for (SelectedBundle choice : choices) {
            if (unpacked.get(choice.id()) instanceof UnpackedBundleCache.Failed failed) {
                return Optional.of(
                        new MissingInstallPlanCause.UnpackFailed(UNPACK_FAILED + failed.message(), failed.retryAt()));
            }
        }
        List<UnpackedBundleCache.Pending> pending = choices.stream()
                .map(choice -> unpacked.get(choice.id()))
                .filter(UnpackedBundleCache.Pending.class::isInstance)
                .map(UnpackedBundleCache.Pending.class::cast)
                .toList();
        return pending.isEmpty()
                ? Optional.empty()
                : Optional.of(new MissingInstallPlanCause.Unpacking(
                        pending.stream()
                                .map(UnpackedBundleCache.Pending::message)
                                .collect(joining(", ")),
                        pending.stream().anyMatch(UnpackedBundleCache.Pending::delayed)));
    }

    private BundleRef fetched(SelectedBundle choice) {
        return ((UnpackedBundleCache.Unpacked) requireNonNull(unpacked.get(choice.id()))).ref();
    }
}
