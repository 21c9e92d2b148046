package dev.jolm.engine.group;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Gvk;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import java.util.Set;
import java.util.stream.Stream;

/** The annotation in which an OperatorGroup lists the APIs of its members. */
public final class ProvidedApisAnnotation {
    private ProvidedApisAnnotation() {}

    public static Set<Gvk> listed(OperatorGroup group) {
        return Stream.of(group.annotation(Labels.PROVIDED_APIS)
                        .orElse("")
                        .replace(" ", "")
                        .split(","))
                .map(entry -> entry.split("\\.", 3))
                .filter(parts -> parts.length == 3)
                .map(parts -> new Gvk(parts[2], parts[1], parts[0]))
                .collect(toSet());
    }

    /** The CSV's APIs that have an API group. The annotation cannot express others. */
    public static Set<Gvk> of(ClusterServiceVersion csv) {
        return csv.providedApis().stream().filter(api -> !api.group().isEmpty()).collect(toSet());
    }

    public static String format(Set<Gvk> apis) {
        return apis.stream().map(Gvk::toString).sorted().collect(joining(","));
    }

    /** Each API as {@code Kind.group}. Conflicts are per kind, because all versions of a kind are the same objects. */
    public static Set<String> kinds(Set<Gvk> apis) {
        return apis.stream().map(api -> api.kind() + "." + api.group()).collect(toSet());
    }
}
