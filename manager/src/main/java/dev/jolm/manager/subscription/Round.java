package dev.jolm.manager.subscription;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.ClusterNeeds;
import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.manager.bundle.BundleUnavailable;
import dev.jolm.manager.bundle.UpkeepReports;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Times;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallMode;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.csv.Lifecycle;
import dev.jolm.planner.csv.Reason;
import dev.jolm.planner.group.GroupChoice;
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

/** One pass over a namespace: resolve, fetch what was chosen, and see that each group has its plan. */
final class Round {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final String UNPACK_FAILED = "Bundle unpacking failed: ";

    /** What every round works with. */
    record Tools(
            Cluster cluster, Surroundings surroundings, Unpacker unpacker, UpkeepReports upkeep, Metrics metrics) {}

    private final Tools tools;
    private final Plans plans;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final List<ClusterServiceVersion> installed;
    private final Runnable wake;
    private final Map<BundleId, Unpacker.Result> unpacked = new HashMap<>();
    private final long patientUntil = System.nanoTime() + PATIENCE.toNanos();

    Round(Tools tools, Plans plans, List<Subscription> subscriptions, Runnable wake) {
        this.tools = tools;
        this.plans = plans;
        this.namespace = subscriptions.get(0).namespace();
        this.subscriptions = subscriptions;
        this.installed = tools.cluster.originals(namespace);
        this.wake = wake;
    }

    List<Situation> run(List<CatalogSource> sources) {
        GroupChoice choice = GroupChoice.of(namespace, tools.cluster.groups.in(namespace));
        if (choice instanceof GroupChoice.Unusable unusable) {
            return subscriptions.stream()
                    .map(subscription -> withoutGroup(subscription, unusable))
                    .toList();
        }
        OperatorGroup group = ((GroupChoice.Usable) choice).group();
        return resolve(group, sources).groups().stream()
                .flatMap(resolved -> act(resolved, group.failsForward()).stream())
                .toList();
    }

    private Situation withoutGroup(Subscription subscription, GroupChoice.Unusable unusable) {
        ClusterServiceVersion csv = installed.stream()
                .filter(found -> found.name().equals(subscription.status().installedCSV()))
                .findFirst()
                .orElse(null);
        Obstacle obstacle = unusable.reason().equals(GroupChoice.NOT_READY)
                ? new Obstacle.Passing("Resolving", unusable.message())
                : new Obstacle.Unresolved(
                        Outcome.Reason.ErrorPreventedResolution, unusable.reason(), unusable.message());
        return situation(
                new Standing(subscription, csv, List.of(), List.of()),
                Optional.of(obstacle),
                plans.keep(List.of(subscription)),
                false);
    }

    /** A fetched bundle may turn out not to fit the cluster, and then resolution runs again with that knowledge. */
    private Resolution resolve(OperatorGroup group, List<CatalogSource> sources) {
        List<VisibleCatalog> catalogs =
                sources.stream().map(tools.surroundings::content).toList();
        Map<BundleId, ClusterNeeds> learnt = tools.unpacker.learnt();
        while (true) {
            var request = new Request(
                    namespace,
                    subscriptions,
                    installed.stream().map(this::asResolutionSeesIt).toList(),
                    tools.surroundings.serving(namespace),
                    catalogs,
                    tools.cluster.apis().version(),
                    InstallMode.needed(namespace, group.status().namespaces()),
                    group.failsForward(),
                    Map.copyOf(learnt));
            long started = System.nanoTime();
            Resolution resolution = Resolver.resolve(request);
            tools.metrics.resolved(
                    Duration.ofNanos(System.nanoTime() - started),
                    resolution.groups().stream().noneMatch(resolved -> resolved.outcome() instanceof Outcome.Failed));
            if (!learnFrom(
                    resolution.groups().stream()
                            .flatMap(resolved -> choices(resolved).stream())
                            .toList(),
                    learnt)) {
                return resolution;
            }
        }
    }

    /** A release that has long lacked its requirements counts as failed, so that a mended one may replace it. */
    private ClusterServiceVersion asResolutionSeesIt(ClusterServiceVersion csv) {
        boolean stuck = csv.isIn(CsvPhase.Pending)
                && csv.status().reason().equals(Reason.RequirementsNotMet.name())
                && Times.parse(csv.status().lastTransitionTime())
                        .filter(since -> since.plus(Lifecycle.INSTALL_TIMEOUT).isBefore(tools.cluster.now()))
                        .isPresent();
        if (!stuck) {
            return csv;
        }
        ObjectNode failed = csv.json().deepCopy();
        failed.withObject("/status").put("phase", CsvPhase.Failed.name());
        return ClusterServiceVersion.of(failed);
    }

    private boolean learnFrom(List<Choice> choices, Map<BundleId, ClusterNeeds> learnt) {
        choices.forEach(tools.unpacker::prefetch);
        boolean news = false;
        for (Choice choice : choices) {
            Unpacker.Result result = unpacked.computeIfAbsent(
                    choice.id(),
                    id -> tools.unpacker.unpack(choice, Duration.ofNanos(patientUntil - System.nanoTime()), wake));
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

    private List<Situation> act(Resolution.Group group, boolean failForward) {
        List<Subscription> members =
                group.members().stream().map(Standing::subscription).toList();
        Optional<Obstacle> obstacle = group.outcome() instanceof Outcome.Failed failed
                ? Optional.of(unresolved(failed))
                : unpackObstacle(choices(group));
        boolean undecided = group.outcome() instanceof Outcome.Failed failed
                ? !failed.awaited().isEmpty()
                : obstacle.isPresent() || awaitsInstalledRelease(group);
        if (undecided) {
            return situations(group, obstacle, plans.keep(members), failForward);
        }
        try {
            List<Release> releases = choices(group).stream()
                    .map(choice -> release(choice, members))
                    .toList();
            return situations(
                    group,
                    obstacle,
                    plans.ensure(
                            members,
                            releases,
                            installed.stream().map(Resource::name).collect(toSet())),
                    failForward);
        } catch (BundleUnavailable e) {
            // It was fetched earlier, and has since left both the cache and its registry.
            choices(group).forEach(choice -> tools.unpacker.forget(choice.catalog()));
            return situations(
                    group,
                    Optional.of(new Obstacle.UnpackFailed(UNPACK_FAILED + e.getMessage(), tools.cluster.now())),
                    plans.keep(members),
                    failForward);
        }
    }

    /** A passing trouble of the running release must not cost its upgrade the plan and the approval that it has. */
    private static boolean awaitsInstalledRelease(Resolution.Group group) {
        return choices(group).isEmpty()
                && group.members().stream()
                        .flatMap(member -> member.notes().stream())
                        .anyMatch(note -> note.reason() == Note.Reason.AwaitingInstalledRelease);
    }

    private List<Situation> situations(
            Resolution.Group group, Optional<Obstacle> obstacle, Optional<InstallPlan> plan, boolean failForward) {
        // A plan that only adds a dependency has no Subscription of its own to show it.
        boolean forAll = plan.filter(open -> group.members().stream()
                        .noneMatch(member -> Situation.releaseFor(member.subscription(), open)
                                .isPresent()))
                .isPresent();
        return group.members().stream()
                .map(standing -> situation(
                        standing,
                        obstacle,
                        plan.filter(open -> forAll
                                || Situation.releaseFor(standing.subscription(), open)
                                        .isPresent()),
                        failForward))
                .toList();
    }

    private Obstacle unresolved(Outcome.Failed failed) {
        if (failed.awaited().isEmpty()) {
            return new Obstacle.Unresolved(failed.reason(), failed.reason().name(), failed.message());
        }
        List<Key> coming = failed.awaited().stream()
                .filter(tools.surroundings::isBeingRead)
                .toList();
        return coming.isEmpty()
                ? new Obstacle.Unresolved(failed.reason(), "CatalogUnavailable", failed.message())
                : new Obstacle.Passing("WaitingForCatalog", "CatalogSource " + Text.list(coming, 3) + " is being read");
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
                choice.subscriptions().isEmpty());
    }

    private Situation situation(
            Standing standing, Optional<Obstacle> obstacle, Optional<InstallPlan> plan, boolean failForward) {
        Optional<ClusterServiceVersion> csv = Optional.ofNullable(standing.installed());
        boolean replacing = csv.filter(newest -> installed.stream()
                        .anyMatch(other -> !other.name().equals(newest.name())
                                && other.name().equals(newest.spec().replaces())))
                .isPresent();
        return new Situation(
                standing, obstacle, plan, csv.flatMap(found -> tools.upkeep.of(found.key())), replacing, failForward);
    }

    private static List<Choice> choices(Resolution.Group group) {
        return group.outcome() instanceof Outcome.Solved solved ? solved.choices() : List.of();
    }
}
