package dev.jolm.engine.preview;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.jolm.api.Crd;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.crd.CrdSchemaDiff;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * A new or changed CRD.
 *
 * @param versions the versions that it will serve
 * @param changes one phrase per change that affects its users; empty for a new CRD
 * @param diff a unified diff against the live CRD's YAML; empty for a new CRD
 * @param breaking whether it stops serving a version, or removes, retypes, requires or restricts a field
 * @param sharedWith the other namespaces whose operators own or require it, as far as the viewer may read their CSVs
 * @param sharedWithHidden whether there are more such namespaces
 */
public record CrdChangePreview(
        String name,
        ObjectChangePreview.Action action,
        List<String> versions,
        @JsonInclude(Include.ALWAYS) List<String> changes,
        String diff,
        boolean breaking,
        List<String> sharedWith,
        boolean sharedWithHidden) {
    private static final int FIELDS_NAMED = 5;

    public static CrdChangePreview created(Resource crd) {
        return new CrdChangePreview(
                crd.name(), ObjectChangePreview.Action.Create, served(crd), List.of(), "", false, List.of(), false);
    }

    public static CrdChangePreview updated(Resource liveObject, Resource nextObject, String diff) {
        Crd live = Crd.of(liveObject);
        Crd next = Crd.of(nextObject);
        List<String> changes = new ArrayList<>();
        describe(changes, "starts serving", servedOnlyBy(next, live));
        describe(changes, "stops serving", servedOnlyBy(live, next));
        if (!live.storageVersion().equals(next.storageVersion())) {
            changes.add("stores " + next.storageVersion() + " instead of " + live.storageVersion());
        }
        boolean breaking = !servedOnlyBy(live, next).isEmpty();
        for (String version :
                live.servedVersions().stream().filter(next::serves).toList()) {
            List<CrdSchemaDiff.Change> differences = CrdSchemaDiff.between(live.schema(version), next.schema(version));
            breaking |= differences.stream()
                    .anyMatch(change -> change.kind() != CrdSchemaDiff.Kind.ADDED
                            && change.kind() != CrdSchemaDiff.Kind.TYPE_ADJUSTED);
            differences.stream()
                    .sorted(comparing(CrdSchemaDiff.Change::kind))
                    .collect(groupingBy(
                            change -> verb(change.kind()),
                            LinkedHashMap::new,
                            mapping(CrdSchemaDiff.Change::field, toList())))
                    .forEach((verb, fields) -> describe(
                            changes,
                            version + " " + verb,
                            fields.stream().distinct().toList()));
        }
        if (changes.isEmpty()) {
            changes.add("keeps its versions and fields; only other details change");
        }
        return new CrdChangePreview(
                next.name(),
                ObjectChangePreview.Action.Update,
                served(next),
                changes,
                diff,
                breaking,
                List.of(),
                false);
    }

    /** A CRD that the bundle does not change, but that starts using the operator's conversion webhook. */
    public static CrdChangePreview converted(Resource live) {
        return new CrdChangePreview(
                live.name(),
                ObjectChangePreview.Action.Update,
                served(live),
                List.of("is converted by the operator's webhook"),
                "",
                false,
                List.of(),
                false);
    }

    public CrdChangePreview sharedWith(List<String> namespaces, boolean hidden) {
        return new CrdChangePreview(name, action, versions, changes, diff, breaking, namespaces, hidden);
    }

    private static void describe(List<String> changes, String phrase, List<String> names) {
        if (!names.isEmpty()) {
            changes.add(phrase + " " + UntrustedTextFormatter.list(names, FIELDS_NAMED));
        }
    }

    private static String verb(CrdSchemaDiff.Kind kind) {
        return switch (kind) {
            case REMOVED -> "removes";
            case RETYPED, TYPE_ADJUSTED -> "changes the type of";
            case REQUIRED -> "now requires";
            case RESTRICTED, CONSTRAINED -> "restricts the values of";
            case ADDED -> "adds";
        };
    }

    private static List<String> servedOnlyBy(Crd one, Crd other) {
        return one.servedVersions().stream()
                .filter(version -> !other.serves(version))
                .toList();
    }

    private static List<String> served(Resource crd) {
        return Crd.of(crd).servedVersions();
    }
}
