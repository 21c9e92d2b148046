package dev.jolm.client.troubleshoot;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.diagnosis.PodDiagnosisLookups;
import dev.jolm.engine.subscription.CsvReplacementChain;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reports whether installed operators are running, and if not, why. It writes nothing. */
public final class OperatorTroubleshooter {
    private static final int MAX_LISTED = 8;

    private final KubeClient kube;
    private final PermissionTolerantReader reader;

    public OperatorTroubleshooter(KubeClient kube) {
        this.kube = kube;
        this.reader = new PermissionTolerantReader(kube);
    }

    /** The evidence for pod diagnostics, read with the caller's permissions. */
    public static PodDiagnosisLookups evidence(KubeClient kube) {
        return new PermissionTolerantReader(kube);
    }

    /**
     * One report for each matching operator.
     *
     * @param namespace empty for all namespaces
     * @param name a Subscription, package or CSV; empty for every operator
     * @throws InputException if nothing has that name, or the caller cannot read anything
     */
    public List<TroubleshootingReport> explain(String namespace, String name) {
        List<OperatorToTroubleshoot> all = subjects(namespace);
        if (all.isEmpty() && !namespace.isEmpty() && isAbsent(namespace)) {
            throw new FlagHintException(
                    "namespace " + namespace + " does not exist; specify another", "-n", ", or use -A");
        }
        List<OperatorToTroubleshoot> named = all.stream()
                .filter(operator -> name.isEmpty() || operator.names().contains(name))
                .toList();
        if (named.isEmpty() && !name.isEmpty()) {
            Set<ObjectKey> csvs = csvsOfPackage(namespace, name);
            named = all.stream()
                    .filter(operator -> operator.subscription().isEmpty() && csvs.contains(operator.key()))
                    .toList();
        }
        if (named.isEmpty() && !name.isEmpty()) {
            return explain(original(namespace, name).orElseThrow(() -> unknown(namespace, name, all)), name);
        }
        return named.stream()
                .map(operator ->
                        new OperatorRootCauseFinder(new PermissionTolerantReader(kube), operator).explain(reader))
                .toList();
    }

    /** The missing permissions that kept {@link #explain} from seeing every operator. */
    public List<String> notes() {
        return reader.notes();
    }

    /** Assumes that the namespace exists if the caller cannot read it. */
    private boolean isAbsent(String namespace) {
        PermissionTolerantReader.Lookup found =
                new PermissionTolerantReader(kube).get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace));
        return !found.hidden() && found.object().isEmpty();
    }

    private List<OperatorToTroubleshoot> subjects(String namespace) {
        Optional<List<KubeObject>> subscriptions = list(Subscription.TYPE, ListOptions.in(namespace));
        Optional<List<KubeObject>> csvs = list(
                ClusterServiceVersion.TYPE,
                ListOptions.in(namespace).labelled("!" + Labels.COPIED_FROM).onlyMetadata());
        if (subscriptions.isEmpty() && csvs.isEmpty()) {
            throw new FlagHintException(
                    String.join(", and ", reader.notes()) + "; choose another namespace",
                    "-n",
                    ", or ask for the view role there");
        }
        return OperatorToTroubleshoot.all(subscriptions.orElse(List.of()), csvs.orElse(List.of()));
    }

    /** For CSVs without a Subscription, which {@code jolm list} names by their package. */
    private Set<ObjectKey> csvsOfPackage(String namespace, String packageName) {
        List<ClusterServiceVersion> csvs = reader
                .listQuietly(
                        ClusterServiceVersion.TYPE, ListOptions.in(namespace).labelled("!" + Labels.COPIED_FROM))
                .stream()
                .map(csv -> ClusterServiceVersion.of(csv.json()))
                .toList();
        return csvs.stream().collect(Collectors.groupingBy(ClusterServiceVersion::namespace)).values().stream()
                .flatMap(together -> CsvReplacementChain.among(together).stream())
                .filter(chain -> chain.declaredPackage().equals(Optional.of(packageName)))
                .flatMap(chain -> chain.csvs().stream())
                .map(ClusterServiceVersion::key)
                .collect(Collectors.toSet());
    }

    private Optional<List<KubeObject>> list(ApiType type, ListOptions listOptions) {
        try {
            return reader.list(type, listOptions);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                throw new InputException(
                        "the cluster at " + kube.server() + " has no " + type.kind()
                                + " API, so OLM is not installed there; see 'jolm setup'",
                        e);
            }
            throw e;
        }
    }

    /** The namespace in which the operator of a copied CSV runs. */
    private Optional<String> original(String namespace, String name) {
        return reader.get(ClusterServiceVersion.TYPE, new ObjectKey(namespace, name))
                .object()
                .flatMap(copy -> copy.label(Labels.COPIED_FROM))
                .filter(home -> reader.get(ClusterServiceVersion.TYPE, new ObjectKey(home, name))
                        .object()
                        .filter(csv -> csv.label(Labels.COPIED_FROM).isEmpty())
                        .isPresent());
    }

    private InputException unknown(String namespace, String name, List<OperatorToTroubleshoot> here) {
        Set<String> known = here.stream()
                .flatMap(operator -> operator.names().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        String hint =
                OperatorToTroubleshoot.all(reader.listQuietly(Subscription.TYPE, ListOptions.ALL), List.of()).stream()
                        .filter(operator -> operator.names().contains(name))
                        .findFirst()
                        .map(operator -> "there is one in another namespace: add -n "
                                + operator.key().namespace())
                        .or(() -> UntrustedTextFormatter.nearest(name, known)
                                .map(closest -> "did you mean " + closest + "?"))
                        .orElseGet(() -> here.isEmpty()
                                ? "no operator is installed there"
                                : "choose one of "
                                        + UntrustedTextFormatter.list(
                                                here.stream()
                                                        .map(operator ->
                                                                operator.key().name())
                                                        .toList(),
                                                MAX_LISTED));
        return new InputException("there is no Subscription, package or CSV " + name + " in "
                + (namespace.isEmpty() ? "any namespace" : "namespace " + namespace) + "; " + hint);
    }
}
