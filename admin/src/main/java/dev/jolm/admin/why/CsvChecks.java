package dev.jolm.admin.why;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.why.Explanation.RootCause;
import dev.jolm.admin.why.Explanation.State;
import dev.jolm.kube.Selection;
import dev.jolm.model.EnumNames;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Problem;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.CsvStatus;
import dev.jolm.model.api.PodFailureReason;
import dev.jolm.model.api.RequirementStatus;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.planner.csv.DeploymentProblem;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.csv.Requirements;
import dev.jolm.planner.csv.Rollout;
import dev.jolm.planner.diagnosis.Cause;
import dev.jolm.planner.diagnosis.Permissions;
import dev.jolm.planner.diagnosis.Workload;
import dev.jolm.planner.group.GroupReason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks an operator's CSV, with its Deployments and their pods. */
final class CsvChecks {
    private static final int MOST_LISTED = 5;
    private static final int LONGEST_QUOTE = 2000;

    /** By the CSV's reason, for the messages that give no remedy. */
    private static final Map<String, String> REMEDIES = Map.of(
            GroupReason.UnsupportedOperatorGroup.name(),
                    "give the OperatorGroup targets that fit the CSV's spec.installModes, or install in another namespace",
            GroupReason.InterOperatorGroupOwnerConflict.name(),
                    "remove the other operator that provides these APIs, or give the two OperatorGroups separate targets",
            CsvReason.InstallWaiting.name(), "wait: its pods show no fault so far");

    private final ClusterReader reader;
    private final Optional<Subscription> subscription;
    private final Optional<Key> hidden;
    private final Optional<ClusterServiceVersion> csv;

    CsvChecks(ClusterReader reader, Subject subject) {
        this.reader = reader;
        this.subscription = subject.subscription();
        List<ClusterReader.Lookup> found = subject.csvs().stream()
                .map(key -> reader.get(ClusterServiceVersion.TYPE, key))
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

    /** Empty if the caller may not read it. */
    Optional<List<ClusterServiceVersion>> visibleCsvs() {
        return isHidden() ? Optional.empty() : Optional.of(csv.stream().toList());
    }

    boolean isRunning() {
        return csv.filter(found -> found.isIn(CsvPhase.Succeeded)).isPresent();
    }

    Optional<CheckResult> csv() {
        return csv.map(this::check)
                .or(() -> hidden.map(key -> CheckResult.hidden(ClusterServiceVersion.TYPE, key.name())));
    }

    List<CheckResult> workloads() {
        return csv.stream()
                .flatMap(found -> found.spec().deployments().stream().flatMap(entry -> workload(found, entry.name())))
                .toList();
    }

    private static RootCause rootCause(Cause cause) {
        return new RootCause(
                cause.reason().name(),
                cause.summary(),
                cause.remedy(),
                cause.quotes().stream()
                        .map(line -> Text.shorten(line, LONGEST_QUOTE))
                        .toList(),
                Permissions.grants(cause.denials()));
    }

    /** What the manager found in the pods. An older manager gives its reason only on the Subscription. */
    private Optional<Problem> reportedPodProblem(ClusterServiceVersion owner) {
        return DeploymentProblem.of(owner)
                .map(DeploymentProblem::problem)
                .or(() -> subscription
                        .flatMap(found -> found.condition(SubscriptionConditionType.Ready))
                        .map(Condition::problem)
                        .filter(ready -> EnumNames.parse(PodFailureReason.class, ready.reason())
                                .isPresent()));
    }

    private CheckResult check(ClusterServiceVersion csv) {
        CsvStatus status = csv.status();
        if (csv.isIn(CsvPhase.Succeeded)) {
            return CheckResult.of(ClusterServiceVersion.TYPE, csv.name(), State.OK, status.phase());
        }
        if (status.phase().isEmpty()) {
            return CheckResult.of(ClusterServiceVersion.TYPE, csv.name(), State.Waiting, "has no status")
                    .because(
                            "NotReconciled",
                            "CSV " + csv.name() + " has no status yet",
                            "if this lasts, check that jolm or upstream OLM is running, and what its log says of this CSV");
        }
        List<String> unmet = status.requirementStatus().stream()
                .filter(one -> !Requirements.isMet(one))
                .map(CsvChecks::describe)
                .toList();
        boolean lacks = csv.hasReason(CsvReason.RequirementsNotMet) && !unmet.isEmpty();
        RootCause cause = lacks
                ? new RootCause(
                        status.reason(),
                        "CSV " + csv.name() + " needs " + Text.list(unmet, MOST_LISTED),
                        "provide that, and the install goes on by itself")
                : reportedPodProblem(csv)
                        .map(RootCause::of)
                        .orElseGet(() -> new RootCause(
                                status.reason(),
                                "CSV " + csv.name() + " is " + status.phase() + ": " + status.message(),
                                REMEDIES.getOrDefault(status.reason(), "")));
        return CheckResult.of(
                        ClusterServiceVersion.TYPE,
                        csv.name(),
                        lacks || csv.isIn(CsvPhase.Failed) ? State.Failed : State.Waiting,
                        status.phase() + ", " + status.reason())
                .because(cause);
    }

    private static String describe(CsvStatus.Requirement requirement) {
        Stream<String> rules = requirement.dependents().stream()
                .filter(rule -> !rule.hasStatus(RequirementStatus.Satisfied))
                .map(CsvStatus.Dependent::message)
                .limit(MOST_LISTED);
        return requirement.kind() + " " + requirement.name() + " ("
                + Stream.concat(Stream.of(requirement.message()), rules).collect(joining("; ")) + ")";
    }

    /** A Deployment that is absent, or still an earlier release's, is the CSV's to explain. */
    private Stream<CheckResult> workload(ClusterServiceVersion owner, String name) {
        ClusterReader.Lookup found = reader.get(Types.DEPLOYMENT, new Key(owner.namespace(), name));
        if (found.hidden()) {
            return Stream.of(CheckResult.hidden(Types.DEPLOYMENT, name));
        }
        return found.object()
                .filter(deployment -> Lineage.owners(deployment).isEmpty() || Lineage.owns(owner, deployment))
                .map(deployment -> workload(owner, deployment))
                .orElseGet(() -> Stream.of(unnoticed(
                        CheckResult.of(Types.DEPLOYMENT, name, State.Waiting, "does not exist for this release"))));
    }

    private Stream<CheckResult> workload(ClusterServiceVersion owner, KubeObject deployment) {
        int notes = reader.notes().size();
        Selection selection = Selection.in(deployment.namespace()).labelled(Workload.selector(deployment));
        Optional<List<KubeObject>> pods = reader.list(Types.POD, selection);
        Workload workload = Workload.of(
                deployment,
                reader.list(Types.REPLICA_SET, selection.onlyMetadata()).orElse(List.of()),
                pods.orElse(List.of()));
        Optional<Cause> seen = workload.cause(reader);
        // The manager may have read what the caller may not.
        Optional<Problem> reported = reportedPodProblem(owner)
                .filter(cause -> reader.notes().size() > notes
                        && seen.filter(own -> own.reason() != PodFailureReason.CrashLoop)
                                .isEmpty())
                .filter(cause ->
                        seen.filter(own -> cause.hasReason(own.reason())).isEmpty());
        boolean available = Rollout.of(deployment).equals(Health.GOOD);
        CheckResult result = CheckResult.of(
                Types.DEPLOYMENT,
                deployment.name(),
                seen.isPresent() ? State.Failed : available ? State.OK : State.Waiting,
                deployment.json().at("/status/availableReplicas").asInt() + " of "
                        + deployment.json().at("/spec/replicas").asInt() + " available");
        return Stream.concat(
                Stream.of(reported.map(RootCause::of)
                        .or(() -> seen.map(CsvChecks::rootCause))
                        .map(result::because)
                        .orElseGet(() -> available ? result : unnoticed(result))),
                pods.isEmpty()
                        ? Stream.of(CheckResult.hidden(Types.POD, ""))
                        : workload.pods().stream().map(pod -> pod(pod, seen)));
    }

    private CheckResult unnoticed(CheckResult deployment) {
        return isRunning()
                ? deployment.because(
                        "DeploymentUnavailable",
                        "Deployment " + deployment.link().name() + " is not available, although its CSV has succeeded",
                        "if this lasts, check that jolm or upstream OLM is running")
                : deployment;
    }

    private static CheckResult pod(Resource pod, Optional<Cause> cause) {
        long restarts = Json.items(pod.json().at("/status/containerStatuses"))
                .mapToLong(status -> status.path("restartCount").asLong())
                .sum();
        Optional<Cause> own = cause.filter(found -> found.pod().equals(pod.name()));
        String detail = own.map(found -> found.reason().name()).orElse(pod.text("/status/phase"))
                + (restarts == 0 ? "" : ", restarts: " + restarts);
        return CheckResult.of(
                Types.POD,
                pod.name(),
                own.isPresent() ? State.Failed : pod.isTrue("Ready") ? State.OK : State.Waiting,
                detail);
    }
}
