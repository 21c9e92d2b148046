package dev.jolm.admin.find;

import dev.jolm.admin.find.OperatorState.Health;
import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.diagnosis.Cause;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An operator's health, from the condition {@code Ready} where jolm manages it, and else from phases and conditions. */
record Verdict(Health health, String reason, String message) {
    private static final List<String> FAILURES = List.of("ResolutionFailed", "BundleUnpackFailed", "InstallPlanFailed");
    private static final Set<String> UNDER_WAY = Set.of("Resolving", "Unpacking", "Installing", "Upgrading");

    static Verdict of(InstalledOperator operator, boolean awaitsApproval, boolean seesCsvs) {
        Optional<ClusterServiceVersion> csv = operator.newest();
        if (operator.subscription()
                .map(Resource::isDeleting)
                .orElse(csv.filter(Resource::isDeleting).isPresent())) {
            return new Verdict(Health.Removing, "Deleting", "it is being removed");
        }
        List<Condition> conditions = operator.subscription()
                .map(found -> found.status().conditions())
                .orElse(List.of());
        Optional<Condition> ready = Condition.find(conditions, "Ready");
        if (ready.isPresent()) {
            return Condition.find(conditions, StorageMigration.CONDITION)
                    .filter(blocked -> blocked.holds() && ready.get().holds())
                    .map(blocked -> new Verdict(Health.Degraded, blocked.reason(), blocked.message()))
                    .orElseGet(() -> ofReady(operator, ready.get()));
        }
        Optional<Condition> failure = conditions.stream()
                .filter(one -> one.holds() && FAILURES.contains(one.type()))
                .findFirst();
        if (failure.isPresent()) {
            return new Verdict(
                    troubled(operator), failure.get().type(), failure.get().message());
        }
        if (csv.isPresent()) {
            return ofCsv(operator, csv.get());
        }
        if (!seesCsvs) {
            return new Verdict(Health.Unknown, "Forbidden", "you may not see its ClusterServiceVersion");
        }
        return awaitsApproval
                ? new Verdict(
                        Health.NeedsApproval,
                        InstallPlanPhase.RequiresApproval.name(),
                        "its InstallPlan awaits approval")
                : new Verdict(Health.Installing, "Resolving", "no release is installed yet");
    }

    private static Verdict ofReady(InstalledOperator operator, Condition ready) {
        Health health;
        if (ready.holds()) {
            health = Health.Healthy;
        } else if (ready.reason().equals(InstallPlanPhase.RequiresApproval.name())) {
            health = Health.NeedsApproval;
        } else if (UNDER_WAY.contains(ready.reason())) {
            health = ready.reason().equals("Upgrading") ? Health.Upgrading : busy(operator);
        } else {
            health = troubled(operator);
        }
        return new Verdict(health, ready.reason(), ready.message());
    }

    private static Verdict ofCsv(InstalledOperator operator, ClusterServiceVersion csv) {
        Optional<Cause> cause = Cause.statedIn(csv.status().message());
        Health health;
        if (csv.isIn(CsvPhase.Succeeded)) {
            health = operator.csvs().size() > 1 ? Health.Upgrading : Health.Healthy;
        } else if (csv.isIn(CsvPhase.Failed)
                || cause.isPresent()
                || csv.status().reason().equals("RequirementsNotMet")) {
            health = troubled(operator);
        } else {
            health = busy(operator);
        }
        return new Verdict(
                health,
                cause.map(found -> found.reason().name()).orElse(csv.status().reason()),
                csv.status().message());
    }

    private static Health busy(InstalledOperator operator) {
        return operator.csvs().size() > 1 || runs(operator) ? Health.Upgrading : Health.Installing;
    }

    private static Health troubled(InstalledOperator operator) {
        return runs(operator) ? Health.Degraded : Health.Failed;
    }

    private static boolean runs(InstalledOperator operator) {
        return operator.newest().filter(csv -> csv.isIn(CsvPhase.Succeeded)).isPresent();
    }
}
