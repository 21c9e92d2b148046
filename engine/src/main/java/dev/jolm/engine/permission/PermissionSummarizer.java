package dev.jolm.engine.permission;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Merges permissions into a few equivalent lines. */
final class PermissionSummarizer {
    private static final List<String> VERB_ORDER =
            List.of("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection");

    private record Target(
            AtomicPermission.Scope scope, AtomicPermission.Kind kind, String group, String resource, String name) {}

    private PermissionSummarizer() {}

    static List<PermissionSummaryLine> of(List<AtomicPermission> permissions) {
        List<PermissionSummaryLine> lines = permissions.stream()
                .collect(Collectors.groupingBy(permission -> new Target(
                        permission.scope(),
                        permission.kind(),
                        permission.group(),
                        permission.resource(),
                        permission.name())))
                .values()
                .stream()
                .map(PermissionSummarizer::line)
                .toList();
        lines = merged(
                lines,
                PermissionSummaryLine::names,
                (line, names) -> new PermissionSummaryLine(
                        line.holder(), line.namespaces(), line.verbs(), line.resources(), names, line.danger()));
        lines = merged(
                lines,
                PermissionSummaryLine::resources,
                (line, resources) -> new PermissionSummaryLine(
                        line.holder(), line.namespaces(), line.verbs(), resources, line.names(), line.danger()));
        lines = merged(
                lines,
                PermissionSummaryLine::namespaces,
                (line, namespaces) -> new PermissionSummaryLine(
                        line.holder(), namespaces, line.verbs(), line.resources(), line.names(), line.danger()));
        return lines.stream()
                .sorted(comparing((PermissionSummaryLine line) -> DangerousPermissionClassifier.rank(line.danger()))
                        .thenComparing(line -> !line.namespaces().isEmpty())
                        .thenComparing(line -> line.resources().get(0))
                        .thenComparing(PermissionSummaryLine::describe))
                .toList();
    }

    /** The given permissions must differ only in their verbs. */
    private static PermissionSummaryLine line(List<AtomicPermission> permissions) {
        AtomicPermission first = permissions.get(0);
        return new PermissionSummaryLine(
                first.scope().holder(),
                first.scope().isClusterWide()
                        ? List.of()
                        : List.of(first.scope().namespace()),
                permissions.stream()
                        .map(AtomicPermission::verb)
                        .sorted(comparing((String verb) ->
                                        VERB_ORDER.contains(verb) ? VERB_ORDER.indexOf(verb) : VERB_ORDER.size())
                                .thenComparing(Comparator.naturalOrder()))
                        .toList(),
                List.of(resource(first)),
                first.name().isEmpty() ? List.of() : List.of(first.name()),
                DangerousPermissionClassifier.of(permissions));
    }

    private static String resource(AtomicPermission permission) {
        if (permission.kind() == AtomicPermission.Kind.UNKNOWN_ROLE) {
            return "whatever " + permission.resource() + " allows";
        }
        int slash = permission.resource().indexOf('/');
        int end = slash < 0 ? permission.resource().length() : slash;
        return permission.group().isEmpty()
                ? permission.resource()
                : permission.resource().substring(0, end) + "." + permission.group()
                        + permission.resource().substring(end);
    }

    /** Merges lines that differ in only one list. An empty list means "all" and is never merged. */
    private static List<PermissionSummaryLine> merged(
            List<PermissionSummaryLine> lines,
            Function<PermissionSummaryLine, List<String>> list,
            BiFunction<PermissionSummaryLine, List<String>, PermissionSummaryLine> with) {
        Map<PermissionSummaryLine, SortedSet<String>> joined = new HashMap<>();
        for (PermissionSummaryLine line : lines) {
            List<String> items = list.apply(line);
            joined.computeIfAbsent(with.apply(line, items.isEmpty() ? items : List.of("")), unused -> new TreeSet<>())
                    .addAll(items);
        }
        return joined.entrySet().stream()
                .map(entry -> with.apply(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }
}
