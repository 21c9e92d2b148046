package dev.jolm.engine.crd;

import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The custom resources that a CRD change would affect. The first few are listed by name, with the effect on each. */
final class AffectedCustomResources {
    private static final int NAMED = 3;
    private static final int MAX_DETAIL_LENGTH = 200;

    private final Map<String, SortedSet<String>> named = new LinkedHashMap<>();
    private final Set<String> others = new HashSet<>();
    private final SortedSet<String> fields = new TreeSet<>();
    private final Set<String> namespaces = new HashSet<>();

    void add(Resource object, Collection<String> details) {
        if (details.isEmpty()) {
            return;
        }
        namespaces.add(object.namespace());
        if (named.size() < NAMED || named.containsKey(object.describe())) {
            named.computeIfAbsent(object.describe(), name -> new TreeSet<>()).addAll(details);
        } else {
            others.add(object.describe());
        }
    }

    void addLosses(Resource object, Collection<PrunedFieldFinder.Loss> losses) {
        add(object, losses.stream().map(PrunedFieldFinder.Loss::path).toList());
        losses.forEach(loss -> fields.add(loss.field()));
    }

    /** Whether the operator watches any of these objects. Every operator watches cluster-scoped objects. */
    boolean anyWatchedBy(ClusterServiceVersion operator) {
        List<String> targets =
                List.of(operator.annotation(Labels.TARGET_NAMESPACES).orElse("").split(",", -1));
        return namespaces.stream()
                .anyMatch(namespace -> namespace.isEmpty()
                        || namespace.equals(operator.namespace())
                        || targets.contains("")
                        || targets.contains(namespace));
    }

    boolean isEmpty() {
        return named.isEmpty();
    }

    /** The schema fields in which at least one object would lose a value. */
    SortedSet<String> fields() {
        return fields;
    }

    @Override
    public String toString() {
        return named.entrySet().stream()
                        .map(object -> object.getKey() + " ("
                                + UntrustedTextFormatter.shorten(
                                        UntrustedTextFormatter.oneLine(
                                                UntrustedTextFormatter.list(object.getValue(), NAMED)),
                                        MAX_DETAIL_LENGTH)
                                + ")")
                        .collect(Collectors.joining(", "))
                + (others.isEmpty() ? "" : " and " + others.size() + " more");
    }
}
