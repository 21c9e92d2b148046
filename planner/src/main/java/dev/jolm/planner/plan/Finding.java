package dev.jolm.planner.plan;

import dev.jolm.model.Key;
import dev.jolm.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that stops an InstallPlan. The message gives the object, the cause and the remedy.
 *
 * @param template null if the message is about this one object only
 */
public record Finding(
        Reason reason,
        String message,
        List<Awaited> awaits,
        @Nullable Template template) {
    private static final int OBJECTS_NAMED = 5;

    /** A message that may hold for several objects alike, as the text around their names. */
    public record Template(String before, List<String> objects, String after) {}

    /** Something outside the plan whose change may end a finding. */
    public record Awaited(String kind, String name) {
        public static Awaited operatorGroup(Key group) {
            return new Awaited("OperatorGroup", group.toString());
        }

        /** Any CRD of an API group. */
        public static Awaited apiGroup(String group) {
            return new Awaited("APIGroup", group);
        }
    }

    public Finding(Reason reason, String message, List<Awaited> awaits) {
        this(reason, message, awaits, null);
    }

    public Finding(Reason reason, String message) {
        this(reason, message, List.of());
    }

    /** One whose cause other objects may share. Those that differ only in the object can be {@link #merged}. */
    public static Finding about(Reason reason, String before, String object, String after) {
        return of(reason, new Template(before, List.of(object), after), List.of());
    }

    /** Leaves one finding for each cause, which names its objects. */
    public static List<Finding> merged(List<Finding> findings) {
        Map<List<Object>, Finding> byCause = new LinkedHashMap<>();
        findings.forEach(finding -> byCause.merge(finding.cause(), finding, Finding::plus));
        return List.copyOf(byCause.values());
    }

    public Finding awaiting(Awaited awaited) {
        return new Finding(reason, message, List.of(awaited), template);
    }

    private static Finding of(Reason reason, Template template, List<Awaited> awaits) {
        return new Finding(
                reason,
                template.before + Text.list(template.objects, OBJECTS_NAMED) + template.after,
                awaits,
                template);
    }

    private List<Object> cause() {
        return template == null ? List.of(reason, message) : List.of(reason, template.before, template.after);
    }

    private Finding plus(Finding other) {
        List<Awaited> both = union(awaits, other.awaits);
        return template == null || other.template == null
                ? new Finding(reason, message, both)
                : of(
                        reason,
                        new Template(template.before, union(template.objects, other.template.objects), template.after),
                        both);
    }

    private static <T> List<T> union(List<T> one, List<T> other) {
        return Stream.concat(one.stream(), other.stream()).distinct().toList();
    }

    /** Stable words, fit for the reason of a condition. */
    public enum Reason {
        UnsupportedResource,
        InvalidCsv,
        GroupRefuses,
        ApiNotServed,
        ObjectConflict,
        UnsafeCrdChange,
        ConversionUnavailable,
        PermissionDenied,
        ServiceAccountRequired,
        ObjectRefused,
        BundleUnavailable
    }
}
