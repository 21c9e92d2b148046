package dev.jolm.console.installed;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.installed.InstalledOperatorList;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.client.uninstall.UninstallPlan;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.engine.health.OperatorHealthStatus;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The header above each tab of an operator's page.
 *
 * @param noEdit why the user cannot upgrade, pin or roll it back
 * @param noApproval why they cannot approve its InstallPlan
 * @param noRemoval why they cannot uninstall it
 */
public record OperatorPageHeader(
        InstalledOperatorStatus state,
        Optional<TroubleshootingReport> why,
        Optional<String> noEdit,
        Optional<String> noApproval,
        Optional<String> noRemoval) {
    static OperatorPageHeader of(KubeClient kube, InstalledOperatorStatus state) {
        var accessReviewer = new AccessReviewer(kube);
        String namespace = state.namespace();
        return new OperatorPageHeader(
                state,
                InstalledOperatorsPage.explain(kube, state),
                state.subscription().isEmpty()
                        ? Optional.of("It has no Subscription, so it gets no upgrades.")
                        : accessReviewer.missingPermission("patch", Subscription.TYPE, namespace),
                state.waiting() == null
                        ? Optional.empty()
                        : accessReviewer.missingPermission("patch", InstallPlan.TYPE, namespace),
                UninstallPlan.missingPermissions(accessReviewer, namespace).stream()
                        .findFirst());
    }

    /** @throws HttpStatusException if the operator does not exist or the user cannot read it */
    static InstalledOperatorStatus find(KubeClient kube, ObjectKey name) {
        InstalledOperatorList list = new InstalledOperatorLister(kube).list(name.namespace());
        return list.named(name.name()).stream()
                .findFirst()
                .orElseThrow(() -> list.notes().isEmpty()
                        ? HttpStatusException.notFound(
                                "No operator " + name.name() + " is installed in namespace " + name.namespace() + ".")
                        : new HttpStatusException(403, String.join("; ", list.notes())));
    }

    public ConsoleLink link() {
        return ConsoleLink.toOperator(state);
    }

    /** Excludes a pending approval and blocked repair, which have their own panels. */
    public Optional<TroubleshootingReport> trouble() {
        return why.filter(found -> found.cause() != null
                && !found.cause().message().equals(state.repairBlocked())
                && state.health() != OperatorHealthStatus.NeedsApproval);
    }

    public List<String> limits() {
        return Stream.of(noEdit.stream(), noRemoval.stream(), notes().filter(this::isDenial))
                .flatMap(Function.identity())
                .toList();
    }

    /** Notes on its pin, holds and rollbacks. A held-back release has its own notice. */
    public List<String> remarks() {
        return notes().filter(note -> !isDenial(note)
                        && !note.equals(state.heldBack())
                        && (state.repairBlocked().isEmpty() || !note.endsWith(state.repairBlocked())))
                .toList();
    }

    private Stream<String> notes() {
        return why.stream().flatMap(found -> found.notes().stream());
    }

    private boolean isDenial(String note) {
        return why.filter(found -> found.denied().contains(note)).isPresent();
    }
}
