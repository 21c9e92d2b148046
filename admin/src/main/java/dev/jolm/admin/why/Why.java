package dev.jolm.admin.why;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.ApiType;
import dev.jolm.model.FlagHintException;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.diagnosis.Evidence;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Says of installed operators whether they run, and if not, why. It changes nothing. */
public final class Why {
    private static final int MOST_LISTED = 8;

    private final Kube kube;
    private final ClusterReader reader;

    public Why(Kube kube) {
        this.kube = kube;
        this.reader = new ClusterReader(kube);
    }

    /** What the rules of diagnosis may ask, read with the caller's permissions. */
    public static Evidence evidence(Kube kube) {
        return new ClusterReader(kube);
    }

    /**
     * One explanation for each operator that matches.
     *
     * @param namespace empty for all
     * @param name a Subscription, a package or a CSV; empty for every operator
     * @throws InputException if there is nothing of that name, or nothing that the caller may read
     */
    public List<Explanation> explain(String namespace, String name) {
        List<Subject> all = subjects(namespace);
        if (all.isEmpty() && !namespace.isEmpty() && isAbsent(namespace)) {
            throw new FlagHintException(
                    "namespace " + namespace + " does not exist; name another", "-n", ", or use -A");
        }
        List<Subject> named = all.stream()
                .filter(subject -> name.isEmpty() || subject.names().contains(name))
                .toList();
        if (named.isEmpty() && !name.isEmpty()) {
            return explain(original(namespace, name).orElseThrow(() -> unknown(namespace, name, all)), name);
        }
        return named.stream()
                .map(subject -> new OperatorChecks(new ClusterReader(kube), subject).explain(reader))
                .toList();
    }

    /** What kept {@link #explain} from seeing every operator. */
    public List<String> notes() {
        return reader.notes();
    }

    /** A caller who may not read namespaces is given the benefit of the doubt. */
    private boolean isAbsent(String namespace) {
        ClusterReader.Lookup found = new ClusterReader(kube).get(Types.NAMESPACE, Key.cluster(namespace));
        return !found.hidden() && found.object().isEmpty();
    }

    private List<Subject> subjects(String namespace) {
        Optional<List<KubeObject>> subscriptions = list(Subscription.TYPE, Selection.in(namespace));
        Optional<List<KubeObject>> csvs = list(
                ClusterServiceVersion.TYPE,
                Selection.in(namespace).labelled("!" + Labels.COPIED_FROM).onlyMetadata());
        if (subscriptions.isEmpty() && csvs.isEmpty()) {
            throw new FlagHintException(
                    String.join(", and ", reader.notes()) + "; choose another namespace",
                    "-n",
                    ", or ask for the role view there");
        }
        return Subject.all(subscriptions.orElse(List.of()), csvs.orElse(List.of()));
    }

    private Optional<List<KubeObject>> list(ApiType type, Selection selection) {
        try {
            return reader.list(type, selection);
        } catch (ApiException e) {
            if (e.isNotFound()) {
                throw new InputException(
                        "the cluster at " + kube.server() + " has no " + type.kind()
                                + " API, so no OLM is set up there; see 'jolm setup'",
                        e);
            }
            throw e;
        }
    }

    /** The namespace in which the operator of a copied CSV runs. */
    private Optional<String> original(String namespace, String name) {
        return reader.get(ClusterServiceVersion.TYPE, new Key(namespace, name))
                .object()
                .flatMap(copy -> copy.label(Labels.COPIED_FROM))
                .filter(home -> reader.get(ClusterServiceVersion.TYPE, new Key(home, name))
                        .object()
                        .filter(csv -> csv.label(Labels.COPIED_FROM).isEmpty())
                        .isPresent());
    }

    private InputException unknown(String namespace, String name, List<Subject> here) {
        Set<String> known = here.stream()
                .flatMap(subject -> subject.names().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        String hint = Subject.all(reader.glance(Subscription.TYPE, Selection.ALL), List.of()).stream()
                .filter(subject -> subject.names().contains(name))
                .findFirst()
                .map(subject -> "there is one in another namespace: add -n "
                        + subject.key().namespace())
                .or(() -> Text.nearest(name, known).map(meant -> "did you mean " + meant + "?"))
                .orElseGet(() -> here.isEmpty()
                        ? "no operator is installed there"
                        : "choose one of "
                                + Text.list(
                                        here.stream()
                                                .map(subject -> subject.key().name())
                                                .toList(),
                                        MOST_LISTED));
        return new InputException("there is no Subscription, package or CSV " + name + " in "
                + (namespace.isEmpty() ? "any namespace" : "namespace " + namespace) + "; " + hint);
    }
}
