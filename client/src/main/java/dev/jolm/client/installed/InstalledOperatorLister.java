package dev.jolm.client.installed;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lists installed operators from OLM's resources only, so it works without the package API and with upstream OLM. */
public final class InstalledOperatorLister {
    private final KubeClient kube;
    private final Predicate<InstalledOperator> wanted;

    public InstalledOperatorLister(KubeClient kube) {
        this(kube, any -> true);
    }

    public InstalledOperatorLister(KubeClient kube, Predicate<InstalledOperator> wanted) {
        this.kube = kube;
        this.wanted = wanted;
    }

    /**
     * The operators in a namespace: Subscriptions with or without a CSV, and CSVs without a Subscription. An empty
     * namespace means all namespaces that the caller can read.
     *
     * @throws InputException if the cluster has no OLM
     */
    public InstalledOperatorList list(String namespace) {
        List<String> notes = new ArrayList<>();
        Optional<List<InstalledOperatorStatus>> found = read(namespace, notes);
        if (found.isEmpty() && namespace.isEmpty()) {
            return inEachNamespace();
        }
        return new InstalledOperatorList(
                found.orElse(List.of()),
                found.isPresent()
                        ? List.copyOf(notes)
                        : List.of(forbidden("operators", namespace) + "; ask for the view role there"));
    }

    /** The operators of other namespaces that target this one. Empty if the namespace is, or copies are disabled. */
    public List<ServingOperator> servingFromElsewhere(String namespace) {
        return namespace.isEmpty()
                ? List.of()
                : read(
                                ClusterServiceVersion.TYPE,
                                ListOptions.in(namespace).labelled(Labels.COPIED_FROM),
                                json -> ServingOperator.of(ClusterServiceVersion.of(json)),
                                new ArrayList<>())
                        .orElse(List.of());
    }

    private InstalledOperatorList inEachNamespace() {
        List<String> candidates = read(
                        BuiltInTypes.NAMESPACE,
                        ListOptions.ALL.onlyMetadata(),
                        json -> new KubeObject(json).name(),
                        new ArrayList<>())
                .orElse(List.of(kube.defaultNamespace()));
        List<InstalledOperatorStatus> operators = new ArrayList<>();
        List<String> seen = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (String namespace : candidates) {
            List<String> own = new ArrayList<>();
            read(namespace, own).ifPresent(found -> {
                seen.add(namespace);
                operators.addAll(found);
                notes.addAll(own);
            });
        }
        notes.add(
                0,
                forbidden("operators", "")
                        + (seen.isEmpty()
                                ? "; specify a namespace where you have the view role"
                                : "; showing only " + UntrustedTextFormatter.list(seen, 10)));
        return new InstalledOperatorList(List.copyOf(operators), List.copyOf(notes));
    }

    /** Empty if the caller can list neither Subscriptions nor CSVs. */
    private Optional<List<InstalledOperatorStatus>> read(String namespace, List<String> notes) {
        ListOptions here = ListOptions.in(namespace);
        Optional<List<Subscription>> subscriptions = read(Subscription.TYPE, here, Subscription::of, notes);
        Optional<List<ClusterServiceVersion>> csvs = read(
                ClusterServiceVersion.TYPE, here.labelled("!" + Labels.COPIED_FROM), ClusterServiceVersion::of, notes);
        if (subscriptions.isEmpty() && csvs.isEmpty()) {
            return Optional.empty();
        }
        boolean pending = subscriptions.orElse(List.of()).stream()
                .anyMatch(one -> !one.status().currentCSV().equals(one.status().installedCSV()));
        List<InstallPlan> plans =
                pending ? read(InstallPlan.TYPE, here, InstallPlan::of, notes).orElse(List.of()) : List.of();
        return Optional.of(InstalledOperator.among(subscriptions.orElse(List.of()), csvs.orElse(List.of())).stream()
                .filter(wanted)
                .map(operator -> InstalledOperatorStatus.of(operator, plans, csvs.isPresent()))
                .sorted(comparing(InstalledOperatorStatus::namespace).thenComparing(InstalledOperatorStatus::name))
                .toList());
    }

    /** Skips a malformed object instead of failing the whole list. */
    private <T> Optional<List<T>> read(
            ApiType type, ListOptions listOptions, Function<ObjectNode, T> bind, List<String> notes) {
        List<T> found = new ArrayList<>();
        try {
            kube.forEach(type, listOptions, object -> {
                try {
                    found.add(bind.apply(object.json()));
                } catch (InputException e) {
                    notes.add(object.describe() + " was skipped: " + e.getMessage());
                }
            });
            return Optional.of(found);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                throw new InputException(
                        "OLM is not installed on the cluster at " + kube.server() + "; see 'jolm setup'", e);
            }
            if (!e.isForbidden()) {
                throw e;
            }
            notes.add(forbidden(type.plural(), listOptions.namespace()));
            return Optional.empty();
        }
    }

    private static String forbidden(String what, String namespace) {
        return "you do not have permission to list " + what
                + (namespace.isEmpty() ? " in all namespaces" : " in namespace " + namespace);
    }
}
