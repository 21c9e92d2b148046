package dev.jolm.client.troubleshoot;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.StatusEnumParser;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.api.v0.RequirementStatus;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import dev.jolm.client.troubleshoot.TroubleshootingReport.State;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.CsvRequirementChecker;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.engine.diagnosis.MissingPermissionDiagnostics;
import dev.jolm.engine.diagnosis.PodFailure;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks an operator's CSV, with its Deployments and their pods. */
final class CsvTroubleshooter {
    private static final int MAX_LISTED = 5;
    private static final int MAX_QUOTE_LENGTH = 2000;

    /** Remedies by CSV reason, for status messages that include none. */
    private static final Map<String, String> REMEDIES = Map.of(
            OperatorGroupFailureReason.UnsupportedOperatorGroup.name(),
                    "change the OperatorGroup's target namespaces to match the CSV's spec.installModes, or install in another namespace",
            OperatorGroupFailureReason.InterOperatorGroupOwnerConflict.name(),
                    "remove the other operator that provides these APIs, or give the two OperatorGroups separate target namespaces");

    private final PermissionTolerantReader reader;
    private final Optional<Subscription> subscription;
    private final Optional<ObjectKey> hidden;
    private final Optional<ClusterServiceVersion> csv;

    CsvTroubleshooter(PermissionTolerantReader reader, OperatorToTroubleshoot troubleshootingTarget) {
        this.reader = reader;
        this.subscription = troubleshootingTarget.subscription();
        List<PermissionTolerantReader.Lookup> found = troubleshootingTarget.csvs().stream()
                .map(key -> reader.get(ClusterServiceVersion.TYPE, key))
                .toList();
        this.hidden = troubleshootingTarget.csvs().stream()
                .findFirst()
                .filter(first -> found.get(0).hidden());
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

    /** Empty if the caller cannot read them. */
    Optional<List<ClusterServiceVersion>> visibleCsvs() {
        return isHidden() ? Optional.empty() : Optional.of(csv.stream().toList());
    }

    boolean isRunning() {
        return csv.filter(found -> found.isIn(CsvPhase.Succeeded)).isPresent();
    }

    Optional<ObjectCheckResult> csv() {
        return csv.map(this::check)
                .or(() -> hidden.map(key -> ObjectCheckResult.hidden(ClusterServiceVersion.TYPE, key.name())));
    }

    /** What the manager reports about a healthy CSV, such as another client that keeps changing its Deployment. */
    Stream<String> notes() {
        return csv.flatMap(found -> CsvComponentHealth.noteIn(found.status().message())).stream();
    }

    List<ObjectCheckResult> workloads() {
        return csv.stream()
                .flatMap(found -> found.spec().deployments().stream().flatMap(entry -> workload(found, entry.name())))
                .toList();
    }

    private static RootCause rootCause(PodFailure podFailure) {
        return new RootCause(
                podFailure.reason().name(),
                podFailure.summary(),
                podFailure.remedy(),
                podFailure.quotes().stream()
                        .map(line -> UntrustedTextFormatter.shorten(line, MAX_QUOTE_LENGTH))
                        .toList(),
                MissingPermissionDiagnostics.grants(podFailure.denials()));
    }

    /** The pod problem that the manager reported. Older managers set its reason only on the Subscription. */
    private Optional<Problem> reportedPodProblem(ClusterServiceVersion owner) {
        return DeploymentProblemAnnotation.of(owner)
                .map(DeploymentProblemAnnotation::problem)
                .or(() -> subscription
                        .flatMap(found -> found.condition(SubscriptionConditionType.Ready))
                        .map(Condition::problem)
                        .filter(ready -> StatusEnumParser.parse(PodFailureReason.class, ready.reason())
                                .isPresent()));
    }

    private ObjectCheckResult check(ClusterServiceVersion csv) {
        CsvStatus status = csv.status();
        if (csv.isIn(CsvPhase.Succeeded) && !csv.hasReason(CsvReason.ScaledToZero)) {
            return ObjectCheckResult.of(ClusterServiceVersion.TYPE, csv.name(), State.OK, status.phase());
        }
        if (status.phase().isEmpty()) {
            return ObjectCheckResult.of(ClusterServiceVersion.TYPE, csv.name(), State.Waiting, "has no status")
                    .because(
                            "NotReconciled",
                            "CSV " + csv.name() + " has no status yet",
                            "if this persists, check that jolm or upstream OLM is running, and search its log for this CSV");
        }
        List<String> unmet = status.requirementStatus().stream()
                .filter(one -> !CsvRequirementChecker.isMet(one))
                .map(CsvTroubleshooter::describe)
                .toList();
        boolean lacks = csv.hasReason(CsvReason.RequirementsNotMet) && !unmet.isEmpty();
        RootCause cause = lacks
                ? new RootCause(
                        status.reason(),
                        "CSV " + csv.name() + " needs " + UntrustedTextFormatter.list(unmet, MAX_LISTED),
                        "provide what is missing, and the install continues automatically")
                : reportedPodProblem(csv)
                        .map(RootCause::of)
                        .orElseGet(() -> new RootCause(
                                status.reason(),
                                "CSV " + csv.name() + " is " + status.phase() + ": " + status.message(),
                                REMEDIES.getOrDefault(status.reason(), "")));
        return ObjectCheckResult.of(
                        ClusterServiceVersion.TYPE,
                        csv.name(),
                        lacks || csv.isIn(CsvPhase.Failed) || csv.hasReason(CsvReason.ScaledToZero)
                                ? State.Failed
                                : State.Waiting,
                        status.phase() + ", " + status.reason())
                .because(cause);
    }

    private static String describe(CsvStatus.Requirement requirement) {
        Stream<String> rules = requirement.dependents().stream()
                .filter(rule -> !rule.hasStatus(RequirementStatus.Satisfied))
                .map(CsvStatus.Dependent::message)
                .limit(MAX_LISTED);
        return requirement.kind() + " " + requirement.name() + " ("
                + Stream.concat(Stream.of(requirement.message()), rules).collect(joining("; ")) + ")";
    }

    /** If the Deployment is missing or still belongs to an earlier release, the CSV check reports the cause. */
    private Stream<ObjectCheckResult> workload(ClusterServiceVersion owner, String name) {
        PermissionTolerantReader.Lookup found =
                reader.get(BuiltInTypes.DEPLOYMENT, new ObjectKey(owner.namespace(), name));
        if (found.hidden()) {
            return Stream.of(ObjectCheckResult.hidden(BuiltInTypes.DEPLOYMENT, name));
        }
        return found.object()
                .filter(deployment -> CsvReplacementRelations.owners(deployment).isEmpty()
                        || CsvReplacementRelations.owns(owner, deployment))
                .map(deployment -> workload(owner, deployment))
                .orElseGet(() -> Stream.of(unreportedFailure(ObjectCheckResult.of(
                        BuiltInTypes.DEPLOYMENT, name, State.Waiting, "does not exist for this release"))));
    }

    private Stream<ObjectCheckResult> workload(ClusterServiceVersion owner, KubeObject deployment) {
        int notes = reader.notes().size();
        ListOptions listOptions =
                ListOptions.in(deployment.namespace()).labelled(DeploymentPodDiagnostics.selector(deployment));
        Optional<List<KubeObject>> pods = reader.list(BuiltInTypes.POD, listOptions);
        DeploymentPodDiagnostics deploymentPods = DeploymentPodDiagnostics.of(
                deployment,
                reader.list(BuiltInTypes.REPLICA_SET, listOptions.onlyMetadata())
                        .orElse(List.of()),
                pods.orElse(List.of()));
        Optional<PodFailure> seen = deploymentPods.cause(reader);
        // The manager can read objects that the caller cannot.
        Optional<Problem> reported = reportedPodProblem(owner)
                .filter(cause -> reader.notes().size() > notes
                        && seen.filter(own -> own.reason() != PodFailureReason.CrashLoop)
                                .isEmpty())
                .filter(cause ->
                        seen.filter(own -> cause.hasReason(own.reason())).isEmpty());
        boolean available = DeploymentRolloutChecker.of(deployment).equals(CsvComponentHealth.GOOD);
        ObjectCheckResult result = ObjectCheckResult.of(
                BuiltInTypes.DEPLOYMENT,
                deployment.name(),
                seen.isPresent() ? State.Failed : available ? State.OK : State.Waiting,
                deployment.json().at("/status/availableReplicas").asInt() + " of "
                        + deployment.json().at("/spec/replicas").asInt() + " available");
        return Stream.concat(
                Stream.of(reported.map(RootCause::of)
                        .or(() -> seen.map(CsvTroubleshooter::rootCause))
                        .map(result::because)
                        .orElseGet(() -> available ? result : unreportedFailure(result))),
                pods.isEmpty()
                        ? Stream.of(ObjectCheckResult.hidden(BuiltInTypes.POD, ""))
                        : deploymentPods.pods().stream().map(pod -> pod(pod, seen)));
    }

    private ObjectCheckResult unreportedFailure(ObjectCheckResult deployment) {
        return isRunning()
                ? deployment.because(
                        "DeploymentUnavailable",
                        "Deployment " + deployment.link().name() + " is not available, although its CSV has succeeded",
                        "if this persists, check that jolm or upstream OLM is running")
                : deployment;
    }

    private static ObjectCheckResult pod(Resource pod, Optional<PodFailure> podFailure) {
        long restarts = Json.items(pod.json().at("/status/containerStatuses"))
                .mapToLong(status -> status.path("restartCount").asLong())
                .sum();
        Optional<PodFailure> own = podFailure.filter(found -> found.pod().equals(pod.name()));
        String detail = own.map(found -> found.reason().name()).orElse(pod.text("/status/phase"))
                + (restarts == 0 ? "" : ", restarts: " + restarts);
        return ObjectCheckResult.of(
                BuiltInTypes.POD,
                pod.name(),
                own.isPresent() ? State.Failed : pod.isTrue("Ready") ? State.OK : State.Waiting,
                detail);
    }
}
