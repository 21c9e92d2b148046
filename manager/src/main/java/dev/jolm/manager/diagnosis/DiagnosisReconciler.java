package dev.jolm.manager.diagnosis;

import dev.jolm.kube.Kube;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.csv.Rollout;
import dev.jolm.planner.diagnosis.Cause;
import dev.jolm.planner.diagnosis.Denial;
import dev.jolm.planner.diagnosis.Workload;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps an {@link Inquiry} open for each operator's Deployment that stays unavailable. It makes no request for any other. */
public final class DiagnosisReconciler implements Reconciler {
    /** Most rollouts are over by then. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Kube kube;
    private final Clock clock;
    private final Diagnoses diagnoses;
    private final Map<Key, Instant> unavailableSince = new ConcurrentHashMap<>();
    private final Map<Key, Inquiry> inquiries = new ConcurrentHashMap<>();
    private Consumer<Key> wake = key -> {};

    public DiagnosisReconciler(RbacCaches rbac, BuiltInCaches builtIn, Kube kube, Clock clock, Diagnoses diagnoses) {
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.kube = kube;
        this.clock = clock;
        this.diagnoses = diagnoses;
    }

    @Override
    public String name() {
        return "diagnosis";
    }

    /** Also lets the API server's authorizer learn of a grant before it is asked. */
    @Override
    public Duration gathering() {
        return Duration.ofMillis(200);
    }

    @Override
    public void watch(Triggers triggers) {
        wake = key -> triggers.wake(key, "its pods");
        triggers.on(builtIn.deployments);
        Stream.of(rbac.roles, rbac.roleBindings, rbac.clusterRoles, rbac.clusterRoleBindings)
                .forEach(cache -> triggers.on(cache, changed -> denied()));
    }

    private List<Key> denied() {
        return inquiries.keySet().stream()
                .filter(key -> builtIn.deployments
                        .get(key)
                        .filter(found -> !denials(found).isEmpty())
                        .isPresent())
                .toList();
    }

    private List<Denial> denials(Resource deployment) {
        return diagnoses.cause(deployment).map(Cause::denials).orElse(List.of());
    }

    @Override
    public Next reconcile(Key key) {
        KubeObject deployment = builtIn.deployments
                .get(key)
                .filter(found -> !found.isDeleting() && !Lineage.owners(found).isEmpty())
                .orElse(null);
        if (deployment == null
                || (isAvailable(deployment) && diagnoses.cause(deployment).isEmpty())) {
            end(key);
            return Next.ON_CHANGE;
        }
        Instant now = clock.instant();
        Instant due = unavailableSince.computeIfAbsent(key, unused -> now).plus(GRACE);
        return now.isBefore(due) ? Next.after(Duration.between(now, due)) : examine(deployment);
    }

    private Next examine(KubeObject deployment) {
        Key key = deployment.key();
        Optional.ofNullable(inquiries.get(key))
                .filter(open -> !open.isAbout(deployment))
                .ifPresent(stale -> Optional.ofNullable(inquiries.remove(key)).ifPresent(Inquiry::close));
        Inquiry inquiry =
                inquiries.computeIfAbsent(key, unused -> new Inquiry(kube, deployment, () -> wake.accept(key)));
        Instant now = clock.instant();
        Workload workload = inquiry.workload(deployment);
        Optional<Cause> cause = workload.cause(inquiry.evidence(now, denials(deployment)));
        diagnoses.record(deployment, cause);
        if (cause.isEmpty() && isAvailable(deployment)) {
            end(key);
            return Next.ON_CHANGE;
        }
        return workload.nextChange(now)
                .map(due -> Next.after(Duration.between(now, due)))
                .orElse(Next.ON_CHANGE);
    }

    private static boolean isAvailable(Resource deployment) {
        return Rollout.of(deployment).equals(Health.GOOD);
    }

    private void end(Key key) {
        unavailableSince.remove(key);
        diagnoses.forget(key);
        Optional.ofNullable(inquiries.remove(key)).ifPresent(Inquiry::close);
    }

    @Override
    public void close() {
        inquiries.values().forEach(Inquiry::close);
    }
}
