package dev.jolm.admin.why;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.why.Explanation.RootCause;
import dev.jolm.admin.why.Explanation.State;
import dev.jolm.kube.Selection;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvStatus;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.csv.Requirements;
import dev.jolm.planner.csv.Rollout;
import dev.jolm.planner.diagnosis.Cause;
import dev.jolm.planner.diagnosis.Permissions;
import dev.jolm.planner.diagnosis.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An operator's CSV, with its Deployments and their pods. */
final class ReleaseSteps {
    private static final int MOST_LISTED = 5;
    private static final int LONGEST_QUOTE = 2000;

    private final Sight sight;
    private final Optional<Key> hidden;
    private final Optional<ClusterServiceVersion> csv;

    ReleaseSteps(Sight sight, Subject subject) {
        this.sight = sight;
        List<Sight.Lookup> found = subject.csvs().stream()
                .map(key -> sight.get(ClusterServiceVersion.TYPE, key))
                .toList();
        this.hidden =
                subject.csvs().stream().findFirst().filter(first -> found.get(0).hidden());
        this.csv = found.stream()
                .flatMap(lookup -> lookup.object().stream())
                .findFirst()
                .map(object -> ClusterServiceVersion.of(object.json()));
    }

    boolean exists() {
        return csv.isPresent();
    }

    boolean isHidden() {
        return hidden.isPresent();
    }

    boolean isRunning() {
        return csv.filter(found -> found.isIn(CsvPhase.Succeeded)).isPresent();
    }

    Optional<Step> csv() {
        return csv.map(ReleaseSteps::step)
                .or(() -> hidden.map(key -> Step.hidden(ClusterServiceVersion.TYPE, key.name())));
    }

    List<Step> workloads() {
        return csv.stream()
                .flatMap(found -> found.spec().deployments().stream().flatMap(entry -> workload(found, entry.name())))
                .toList();
    }

    static RootCause rootCause(Cause cause) {
        return new RootCause(
                cause.reason().name(),
                cause.summary(),
                cause.remedy(),
                cause.quotes().stream()
                        .map(line -> Text.shorten(line, LONGEST_QUOTE))
                        .toList(),
                Permissions.grants(cause.denials()));
    }

    private static Step step(ClusterServiceVersion csv) {
        CsvStatus status = csv.status();
        if (csv.isIn(CsvPhase.Succeeded)) {
            return Step.of(ClusterServiceVersion.TYPE, csv.name(), State.OK, status.phase());
        }
        if (status.phase().isEmpty()) {
            return Step.of(ClusterServiceVersion.TYPE, csv.name(), State.Waiting, "has no status")
                    .because(
                            "NotReconciled",
                            "CSV " + csv.name() + " has no status yet",
                            "if this lasts, check that jolm or upstream OLM is running, and what its log says of this CSV");
        }
        List<String> unmet = status.requirementStatus().stream()
                .filter(one -> !Requirements.isMet(one))
                .map(ReleaseSteps::describe)
                .toList();
        boolean lacks = status.reason().equals("RequirementsNotMet") && !unmet.isEmpty();
        RootCause cause = lacks
                ? new RootCause(
                        status.reason(),
                        "CSV " + csv.name() + " needs " + Text.list(unmet, MOST_LISTED),
                        "provide that, and the install goes on by itself")
                : Cause.statedIn(status.message())
                        .map(ReleaseSteps::rootCause)
                        .orElseGet(() -> new RootCause(
                                status.reason(),
                                "CSV " + csv.name() + " is " + status.phase() + ": " + status.message(),
                                remedy(status)));
        return Step.of(
                        ClusterServiceVersion.TYPE,
                        csv.name(),
                        lacks || csv.isIn(CsvPhase.Failed) ? State.Failed : State.Waiting,
                        status.phase() + ", " + status.reason())
                .because(cause);
    }

    private static String remedy(CsvStatus status) {
        return switch (status.reason()) {
            case "UnsupportedOperatorGroup" ->
                "give the OperatorGroup targets that fit the CSV's spec.installModes, or install in another namespace";
            case "InterOperatorGroupOwnerConflict" ->
                "remove the other operator that provides these APIs, or give the two OperatorGroups separate targets";
            case "InstallWaiting" -> "wait: its pods show no fault so far";
            default -> "";
        };
    }

    private static String describe(CsvStatus.Requirement requirement) {
        Stream<String> rules = requirement.dependents().stream()
                .filter(rule -> !rule.status().equals("Satisfied"))
                .map(CsvStatus.Dependent::message)
                .limit(MOST_LISTED);
        return requirement.kind() + " " + requirement.name() + " ("
                + Stream.concat(Stream.of(requirement.message()), rules).collect(joining("; ")) + ")";
    }

    /** A Deployment that is absent, or still an earlier release's, is the CSV's to explain. */
    private Stream<Step> workload(ClusterServiceVersion owner, String name) {
        Sight.Lookup found = sight.get(Types.DEPLOYMENT, new Key(owner.namespace(), name));
        if (found.hidden()) {
            return Stream.of(Step.hidden(Types.DEPLOYMENT, name));
        }
        return found.object()
                .filter(deployment -> Lineage.owners(deployment).isEmpty() || Lineage.owns(owner, deployment))
                .map(deployment -> workload(owner, deployment))
                .orElseGet(() -> Stream.of(
                        unnoticed(Step.of(Types.DEPLOYMENT, name, State.Waiting, "does not exist for this release"))));
    }

    private Stream<Step> workload(ClusterServiceVersion owner, KubeObject deployment) {
        int notes = sight.notes().size();
        Selection selection = Selection.in(deployment.namespace()).labelled(Workload.selector(deployment));
        Optional<List<KubeObject>> pods = sight.list(Types.POD, selection);
        Workload workload = Workload.of(
                deployment,
                sight.list(Types.REPLICA_SET, selection.onlyMetadata()).orElse(List.of()),
                pods.orElse(List.of()));
        Optional<Cause> seen = workload.cause(sight);
        // The manager may have read what the caller may not.
        Optional<Cause> stated = Cause.statedIn(owner.status().message())
                .filter(cause -> sight.notes().size() > notes
                        && seen.filter(own -> own.reason() != Cause.Reason.CrashLoop)
                                .isEmpty())
                .filter(cause ->
                        seen.filter(own -> own.reason() == cause.reason()).isEmpty());
        boolean available = Rollout.of(deployment).equals(Health.GOOD);
        Step step = Step.of(
                Types.DEPLOYMENT,
                deployment.name(),
                seen.isPresent() ? State.Failed : available ? State.OK : State.Waiting,
                deployment.json().at("/status/availableReplicas").asInt() + " of "
                        + deployment.json().at("/spec/replicas").asInt() + " available");
        return Stream.concat(
                Stream.of(stated.or(() -> seen)
                        .map(cause -> step.because(rootCause(cause)))
                        .orElseGet(() -> available ? step : unnoticed(step))),
                pods.isEmpty()
                        ? Stream.of(Step.hidden(Types.POD, ""))
                        : workload.pods().stream().map(pod -> pod(pod, seen)));
    }

    private Step unnoticed(Step deployment) {
        return isRunning()
                ? deployment.because(
                        "DeploymentUnavailable",
                        "Deployment " + deployment.link().name() + " is not available, although its CSV has succeeded",
                        "if this lasts, check that jolm or upstream OLM is running")
                : deployment;
    }

    private static Step pod(Resource pod, Optional<Cause> cause) {
        long restarts = Json.items(pod.json().at("/status/containerStatuses"))
                .mapToLong(status -> status.path("restartCount").asLong())
                .sum();
        Optional<Cause> own = cause.filter(found -> found.pod().equals(pod.name()));
        String detail = own.map(found -> found.reason().name()).orElse(pod.text("/status/phase"))
                + (restarts == 0 ? "" : ", restarts: " + restarts);
        return Step.of(
                Types.POD,
                pod.name(),
                own.isPresent() ? State.Failed : pod.isTrue("Ready") ? State.OK : State.Waiting,
                detail);
    }
}
