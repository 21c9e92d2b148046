package dev.jolm.console.installed;

import dev.jolm.admin.find.OperatorList;
import dev.jolm.admin.find.OperatorState;
import dev.jolm.admin.find.Operators;
import dev.jolm.admin.rights.Rights;
import dev.jolm.admin.uninstall.Uninstall;
import dev.jolm.admin.why.Explanation;
import dev.jolm.console.page.Link;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.net.http.HttpStatusException;
import dev.jolm.planner.health.HealthStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What stands above each tab of an operator.
 *
 * @param noEdit why the user cannot upgrade, pin or roll it back
 * @param noApproval why they cannot approve its plan
 * @param noRemoval why they cannot uninstall it
 */
public record Heading(
        OperatorState state,
        Optional<Explanation> why,
        Optional<String> noEdit,
        Optional<String> noApproval,
        Optional<String> noRemoval) {
    static Heading of(Kube kube, OperatorState state) {
        var rights = new Rights(kube);
        String namespace = state.namespace();
        return new Heading(
                state,
                InstalledPage.explain(kube, state),
                state.subscription().isEmpty()
                        ? Optional.of("It has no Subscription, so it gets no upgrades.")
                        : rights.lack("patch", Subscription.TYPE, namespace),
                state.waiting() == null ? Optional.empty() : rights.lack("patch", InstallPlan.TYPE, namespace),
                Uninstall.lacks(rights, namespace).stream().findFirst());
    }

    /** @throws HttpStatusException if there is none, or the user may not see it */
    static OperatorState find(Kube kube, Key name) {
        OperatorList list = new Operators(kube).list(name.namespace());
        return list.named(name.name()).stream()
                .findFirst()
                .orElseThrow(() -> list.notes().isEmpty()
                        ? HttpStatusException.notFound(
                                "No operator " + name.name() + " is installed in namespace " + name.namespace() + ".")
                        : new HttpStatusException(403, String.join("; ", list.notes())));
    }

    public Link link() {
        return Link.toOperator(state);
    }

    /** A wait for approval has a panel of its own. */
    public Optional<Explanation> trouble() {
        return why.filter(found -> !found.healthy() && state.health() != HealthStatus.NeedsApproval);
    }

    public List<String> limits() {
        return Stream.of(noEdit.stream(), noRemoval.stream(), notes().filter(this::isDenial))
                .flatMap(Function.identity())
                .toList();
    }

    /** Of its pin, holds and rollbacks. A release that is held back has a notice of its own. */
    public List<String> remarks() {
        return notes().filter(note -> !isDenial(note) && !note.equals(state.heldBack()))
                .toList();
    }

    private Stream<String> notes() {
        return why.stream().flatMap(found -> found.notes().stream());
    }

    private boolean isDenial(String note) {
        return why.filter(found -> found.denied().contains(note)).isPresent();
    }
}
