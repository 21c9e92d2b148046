package dev.jolm.manager.csv;

import dev.jolm.kube.control.Next;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.diagnosis.Diagnoses;
import dev.jolm.manager.group.Members;
import dev.jolm.manager.install.CsvContext;
import dev.jolm.manager.webhook.OwnedApiServices;
import dev.jolm.model.Times;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvStatus;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Defects;
import dev.jolm.planner.csv.Facts;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Health.Finding;
import dev.jolm.planner.csv.History;
import dev.jolm.planner.csv.Lifecycle;
import dev.jolm.planner.csv.Requirements;
import dev.jolm.planner.csv.Rollout;
import dev.jolm.planner.csv.State;
import dev.jolm.planner.csv.Step;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.planner.group.Membership;
import dev.jolm.planner.group.Upgradeable;
import dev.jolm.planner.render.DeploymentOverrides;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the state machine for one CSV until it rests, acting as it says and observing anew after each action. */
final class Reconciliation {
    private static final int MAX_STEPS = 50;
    private static final Health UNOBSERVED = new Health(Finding.UNSETTLED, "");

    private final CsvContext context;
    private final Cluster cluster;
    private final ClusterServiceVersion csv;
    private final Membership membership;
    private final Optional<OperatorGroup> group;
    private final Optional<State> defect;
    private final CachedSurroundings surroundings;
    private final List<CsvStatus.Requirement> requirements;
    private final Optional<String> missingRbac;
    private final Optional<CsvInstaller> installation;
    private final Journey journey;
    private final Instant began;
    private Optional<InstallFailure> failure = Optional.empty();
    private Optional<State> setback = Optional.empty();
    private boolean attempted;

    Reconciliation(
            CsvContext context,
            Membership membership,
            Members members,
            CachedSurroundings surroundings,
            DeploymentOverrides overrides,
            Diagnoses diagnoses) {
        this.context = context;
        this.cluster = context.cluster();
        this.csv = context.csv();
        this.began = cluster.clock.instant();
        this.membership = membership;
        this.group = membership instanceof Membership.Member member ? Optional.of(member.group()) : Optional.empty();
        this.defect = Defects.of(csv);
        this.surroundings = surroundings;
        this.requirements = Requirements.of(csv, context.lineage(), surroundings);
        this.missingRbac =
                group.filter(found -> !History.hasStarted(csv)).flatMap(found -> members.missingRbac(csv, found));
        this.installation = group.filter(found -> defect.isEmpty())
                .map(found -> new CsvInstaller(context, found, overrides, diagnoses));
        this.journey = new Journey(csv);
    }

    Next run() {
        Facts facts = observe();
        Step step = Lifecycle.next(journey.now(), facts);
        for (int steps = 0; !step.state().equals(journey.now()) || step.action() == Step.Action.INSTALL; steps++) {
            if (steps == MAX_STEPS) {
                throw new IllegalStateException(
                        csv.describe() + " does not come to rest; it was last in " + journey.now());
            }
            journey.enter(step.state());
            if (step.action() == Step.Action.INSTALL) {
                install();
                facts = observe();
            }
            step = Lifecycle.next(journey.now(), facts);
        }
        report();
        if (step.action() == Step.Action.STOP) {
            Cleanup.stop(context);
        } else if (step.action() == Step.Action.DELETE) {
            cluster.writer().delete(csv);
        }
        return next(facts);
    }

    private Facts observe() {
        Health health = installation.map(CsvInstaller::health).orElseGet(this::availability);
        List<String> unmet = requirements.stream()
                .filter(one -> !Requirements.isMet(one))
                .map(CsvStatus.Requirement::name)
                .toList();
        boolean failsForward = cluster.olm.groups.in(csv.namespace()).stream().anyMatch(OperatorGroup::failsForward);
        return new Facts(
                membership,
                context.lineage()
                        .succession(
                                failsForward,
                                unmet,
                                old -> cluster.olm
                                        .operatorConditions
                                        .get(old.key())
                                        .flatMap(Upgradeable::obstacle)),
                defect,
                Requirements.summary(requirements),
                context.lineage().crdConflict().or(new OwnedApiServices(context)::conflict),
                missingRbac,
                health,
                setback,
                attempted && !health.needsWrites(),
                installDeadline()
                        .filter(deadline -> !cluster.clock.instant().isBefore(deadline))
                        .isPresent());
    }

    /** What can be told of a CSV whose objects cannot be rendered until its OperatorGroup is fixed. */
    private Health availability() {
        if (!(membership instanceof Membership.Waiting waiting)
                || waiting.reason().equals(GroupChoice.NOT_READY)) {
            return UNOBSERVED;
        }
        return Health.worst(csv.spec().deployments().stream()
                .map(entry -> cluster.builtIn
                        .deployments
                        .get(csv.namespace(), entry.name())
                        .map(Rollout::of)
                        .orElseGet(() ->
                                new Health(Finding.DEPLOYMENT_MISSING, "Deployment " + entry.name() + " is missing"))));
    }

    private void install() {
        attempted = true;
        try {
            installation.orElseThrow().install();
        } catch (InstallFailure e) {
            failure = Optional.of(e);
            setback = Optional.of(e.from(journey.now()));
        }
    }

    /** A retry that gets no further leaves no trace, and a passing error never takes the place of a real one. */
    private void report() {
        if (journey.start().isRefusedInstall()
                && failure.filter(InstallFailure::isTransient).isPresent()) {
            return;
        }
        if (journey.isRoundTrip()
                && (failure.isPresent()
                        || installation.filter(CsvInstaller::isUpToDate).isEmpty())) {
            journey.forgetTheWay();
        }
        journey.report(
                cluster.writer(),
                cluster.events(),
                cluster.clock,
                requirements,
                installation.flatMap(found -> found.certificates().issued()));
    }

    /** No event tells that a refused write would now pass, or that discovery has changed. Those are tried again. */
    private Next next(Facts facts) {
        boolean awaitsDiscovery = !csv.spec().ownedApiServices().isEmpty()
                && journey.now().phase() != CsvPhase.Succeeded
                && facts.health().finding().compareTo(Finding.DISCOVERY_FAILED) >= 0;
        if (failure.isPresent()
                || facts.conflict().isPresent()
                || awaitsDiscovery
                || (facts.unmet().isPresent() && surroundings.askedServer())) {
            return Next.BACK_OFF;
        }
        Instant now = cluster.clock.instant();
        Stream<Instant> timeout = journey.now().phase() == CsvPhase.Installing
                ? cluster.olm.csvs.get(csv.key()).flatMap(Reconciliation::installDeadline).stream()
                : Stream.empty();
        return Stream.of(
                        timeout,
                        new OwnedApiServices(context).deadlines(),
                        installation.stream()
                                .flatMap(found -> found.certificates().renewals()))
                .flatMap(Function.identity())
                .filter(began::isBefore)
                .min(Comparator.naturalOrder())
                .map(due -> Next.after(Duration.between(now, due)))
                .orElse(Next.ON_CHANGE);
    }

    /** A rollout that this run has begun has all its time left. */
    private Optional<Instant> installDeadline() {
        return journey.hasChangedPhase() ? Optional.empty() : installDeadline(csv);
    }

    private static Optional<Instant> installDeadline(ClusterServiceVersion csv) {
        return Times.parse(csv.status().lastTransitionTime())
                .filter(since -> csv.isIn(CsvPhase.Installing))
                .map(since -> since.plus(Lifecycle.INSTALL_TIMEOUT));
    }
}
