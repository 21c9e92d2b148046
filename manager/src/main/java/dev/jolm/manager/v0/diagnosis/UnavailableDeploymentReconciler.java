package dev.jolm.manager.v0.diagnosis;

import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.engine.diagnosis.PodFailure;
import dev.jolm.engine.diagnosis.RbacDenial;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs a {@link DeploymentPodWatcher} for each operator Deployment that stays unavailable. Other Deployments cause no
 * requests.
 */
public final class UnavailableDeploymentReconciler implements Reconciler {
    /** Most rollouts finish within this time. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final Clock clock;
    private final PodFailureCache failureCache;
    private final Map<ObjectKey, Instant> unavailableSince = new ConcurrentHashMap<>();
    private final Map<ObjectKey, DeploymentPodWatcher> watchers = new ConcurrentHashMap<>();
    private Consumer<ObjectKey> wake = key -> {};

    public UnavailableDeploymentReconciler(
            RbacCaches rbac, KubernetesKindCaches builtIn, KubeClient kube, Clock clock, PodFailureCache failureCache) {
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.kube = kube;
        this.clock = clock;
        this.failureCache = failureCache;
    }

    @Override
    public String name() {
        return "diagnosis";
    }

    /** The delay also lets the API server's authorizer see a new permission before it is checked. */
    @Override
    public Duration debounce() {
        return Duration.ofMillis(200);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        wake = key -> triggers.wake(key, "a pod change");
        triggers.on(builtIn.deployments);
        Stream.of(rbac.roles, rbac.roleBindings, rbac.clusterRoles, rbac.clusterRoleBindings)
                .forEach(cache -> triggers.on(cache, changed -> denied()));
    }

    private List<ObjectKey> denied() {
        return watchers.keySet().stream()
                .filter(key -> builtIn.deployments
                        .get(key)
                        .filter(found -> !denials(found).isEmpty())
                        .isPresent())
                .toList();
    }

    private List<RbacDenial> denials(Resource deployment) {
        return failureCache.cause(deployment).map(PodFailure::denials).orElse(List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        KubeObject deployment = builtIn.deployments
                .get(key)
                .filter(found -> !found.isDeleting()
                        && !CsvReplacementRelations.owners(found).isEmpty())
                .orElse(null);
        if (deployment == null
                || (isAvailable(deployment) && failureCache.cause(deployment).isEmpty())) {
            stopWatching(key);
            return Requeue.ON_CHANGE;
        }
        Instant now = clock.instant();
        Instant due = unavailableSince.computeIfAbsent(key, unused -> now).plus(GRACE);
        return now.isBefore(due) ? Requeue.after(Duration.between(now, due)) : diagnose(deployment);
    }

    private Requeue diagnose(KubeObject deployment) {
        ObjectKey key = deployment.key();
        Optional.ofNullable(watchers.get(key))
                .filter(open -> !open.isAbout(deployment))
                .ifPresent(stale -> Optional.ofNullable(watchers.remove(key)).ifPresent(DeploymentPodWatcher::close));
        DeploymentPodWatcher podWatcher = watchers.computeIfAbsent(
                key, unused -> new DeploymentPodWatcher(kube, deployment, () -> wake.accept(key)));
        Instant now = clock.instant();
        DeploymentPodDiagnostics deploymentPods = podWatcher.workload(deployment);
        Optional<PodFailure> podFailure = deploymentPods.cause(podWatcher.evidence(now, denials(deployment)));
        failureCache.record(deployment, podFailure);
        if (podFailure.isEmpty() && isAvailable(deployment)) {
            stopWatching(key);
            return Requeue.ON_CHANGE;
        }
        return deploymentPods
                .nextChange(now)
                .map(due -> Requeue.after(Duration.between(now, due)))
                .orElse(Requeue.ON_CHANGE);
    }

    private static boolean isAvailable(Resource deployment) {
        return DeploymentRolloutChecker.of(deployment).equals(CsvComponentHealth.GOOD);
    }

    private void stopWatching(ObjectKey key) {
        unavailableSince.remove(key);
        failureCache.forget(key);
        Optional.ofNullable(watchers.remove(key)).ifPresent(DeploymentPodWatcher::close);
    }

    @Override
    public void close() {
        watchers.values().forEach(DeploymentPodWatcher::close);
    }
}
