package dev.jolm.manager.subscription;

import static java.util.Objects.requireNonNull;

import dev.jolm.catalog.ClusterNeeds;
import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.manager.upstream.AdoptedReleases;
import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallMode;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.planner.csv.Lifecycle;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Release;
import dev.jolm.resolver.BundleId;
import dev.jolm.resolver.Choice;
import dev.jolm.resolver.Note;
import dev.jolm.resolver.Outcome;
import dev.jolm.resolver.Request;
import dev.jolm.resolver.Resolution;
import dev.jolm.resolver.Resolver;
import dev.jolm.resolver.Standing;
import dev.jolm.resolver.VisibleCatalog;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Resolves the Subscriptions of a namespace and fetches what was chosen. It writes nothing, so previews use it too. */
final class Proposals {
    static final String UNPACK_FAILED = "Bundle unpacking failed: ";

    private final Round.Tools tools;
    private final List<Subscription> subscriptions;
    private final Runnable wake;
    private final AdoptedReleases adopted;
    private final Map<BundleId, Unpacker.Result> unpacked = new HashMap<>();
    private final long patientUntil;

    /**
     * @param subscriptions all of the namespace; they need not exist
     * @param patience how long to wait for bundles in all
     * @param wake runs when a bundle that took longer has come
     */
    Proposals(Round.Tools tools, List<Subscription> subscriptions, Duration patience, Runnable wake) {
        this.tools = tools;
        this.subscriptions = subscriptions;
        this.wake = wake;
        this.adopted = new AdoptedReleases(tools.cluster(), subscriptions);
        this.patientUntil = System.nanoTime() + patience.toNanos();
    }

    /** @param group with its targets in its status */
    List<Proposal> imagining(OperatorGroup group, List<CatalogSource> sources, List<ClusterServiceVersion> installed) {
        return propose(group, sources, installed, (took, solved) -> {});
    }

    /** @param timed hears of each run of the resolver */
    List<Proposal> in(OperatorGroup group, List<CatalogSource> sources, BiConsumer<Duration, Boolean> timed) {
        return propose(group, sources, tools.cluster().originals(group.namespace()), timed);
    }

    private List<Proposal> propose(
            OperatorGroup group,
            List<CatalogSource> sources,
            List<ClusterServiceVersion> installed,
            BiConsumer<Duration, Boolean> timed) {
        String namespace = group.namespace();
        List<VisibleCatalog> catalogs =
                sources.stream().map(tools.surroundings()::content).toList();

        Map<BundleId, ClusterNeeds> learnt = tools.unpacker().learnt();
        Resolution resolution;
        // A fetched bundle may turn out not to fit the cluster, and then resolution runs again with that knowledge.
        do {
            var request = new Request(
                    namespace,
                    subscriptions,
                    installed,
                    tools.surroundings().serving(namespace),
                    catalogs,
                    tools.cluster().apis().version(),
                    InstallMode.needed(namespace, group.status().namespaces()),
                    group.failsForward(),
                    Map.copyOf(learnt),
                    tools.surroundings().servedBy(group),
                    tools.cluster().now().minus(Lifecycle.INSTALL_TIMEOUT));
            long started = System.nanoTime();
            resolution = Resolver.resolve(request);
            timed.accept(
                    Duration.ofNanos(System.nanoTime() - started),
                    resolution.groups().stream().noneMatch(resolved -> resolved.outcome() instanceof Outcome.Failed));
        } while (learnFrom(
                resolution.groups().stream()
                        .flatMap(resolved -> choices(resolved).stream())
                        .filter(choice -> adopted.of(choice).isEmpty())
                        .toList(),
                learnt));
        return resolution.groups().stream().map(this::proposal).toList();
    }

    private boolean learnFrom(List<Choice> choices, Map<BundleId, ClusterNeeds> learnt) {
        choices.forEach(tools.unpacker()::prefetch);
        boolean news = false;
        for (Choice choice : choices) {
            Unpacker.Result result = unpacked.computeIfAbsent(
                    choice.id(),
                    id -> tools.unpacker().unpack(choice, Duration.ofNanos(patientUntil - System.nanoTime()), wake));
            if (result instanceof Unpacker.Unpacked bundle
                    && !bundle.needs()
                            .equals(learnt.getOrDefault(
                                    choice.id(), choice.bundle().needs()))) {
                learnt.put(choice.id(), bundle.needs());
                news = true;
            }
        }
        return news;
    }

    private Proposal proposal(Resolution.Group group) {
        if (group.outcome() instanceof Outcome.Failed failed) {
            return new Proposal(
                    group,
                    Optional.of(unresolved(failed)),
                    List.of(),
                    !failed.awaited().isEmpty());
        }
        Optional<Obstacle> obstacle = unpackObstacle(choices(group));
        if (obstacle.isPresent() || awaitsInstalledRelease(group)) {
            return new Proposal(group, obstacle, List.of(), true);
        }
        List<Subscription> members =
                group.members().stream().map(Standing::subscription).toList();
        return new Proposal(
                group,
                obstacle,
                choices(group).stream()
                        .map(choice -> adopted.of(choice).orElseGet(() -> release(choice, members)))
                        .toList(),
                false);
    }

    /** A passing trouble of the running release must not cost its upgrade the plan and the approval that it has. */
    private static boolean awaitsInstalledRelease(Resolution.Group group) {
        return choices(group).isEmpty()
                && group.members().stream()
                        .flatMap(member -> member.notes().stream())
                        .anyMatch(note -> note.reason() == Note.Reason.AwaitingInstalledRelease);
    }

    private Obstacle unresolved(Outcome.Failed failed) {
        if (failed.awaited().isEmpty()) {
            return new Obstacle.Unresolved(failed.reason(), failed.cause(), failed.message());
        }
        List<Key> coming = failed.awaited().stream()
                .filter(tools.surroundings()::isBeingRead)
                .toList();
        return coming.isEmpty()
                ? new Obstacle.Unresolved(
                        failed.reason(), SubscriptionReason.CatalogUnavailable.name(), failed.message())
                : new Obstacle.Passing(
                        SubscriptionReason.WaitingForCatalog,
                        "CatalogSource " + Text.list(coming, 3) + " is being read");
    }

    private Optional<Obstacle> unpackObstacle(List<Choice> choices) {
        for (Choice choice : choices) {
            if (unpacked.get(choice.id()) instanceof Unpacker.Failed failed) {
                return Optional.of(new Obstacle.UnpackFailed(UNPACK_FAILED + failed.message(), failed.retryAt()));
            }
        }
        List<String> pending = choices.stream()
                .filter(choice -> unpacked.get(choice.id()) instanceof Unpacker.Pending)
                .map(choice -> choice.bundle().name())
                .toList();
        return pending.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle.Unpacking("fetching " + String.join(", ", pending)));
    }

    private Release release(Choice choice, List<Subscription> members) {
        BundleRef ref = ((Unpacker.Unpacked) requireNonNull(unpacked.get(choice.id())))
                .ref()
                .converting(Subscription.converts(members, choice.bundle().packageName()));
        return new Release(
                ref,
                choice.channel(),
                choice.replaces(),
                PropertiesAnnotation.write(choice.bundle().properties()),
                choice.subscriptions().isEmpty(),
                choice.rollback());
    }

    private static List<Choice> choices(Resolution.Group group) {
        return group.outcome() instanceof Outcome.Solved solved ? solved.choices() : List.of();
    }
}
