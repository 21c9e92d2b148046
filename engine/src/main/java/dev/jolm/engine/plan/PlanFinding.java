package dev.jolm.engine.plan;

import dev.jolm.api.DisplayText;
import dev.jolm.api.ObjectKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A problem that blocks an InstallPlan. The message gives the object, the cause and the remedy.
 *
 * @param template null if the message cannot be shared with other objects
 */
public record PlanFinding(
        Reason reason,
        String message,
        List<Awaited> awaits,
        @Nullable Template template) {
    private static final int OBJECTS_NAMED = 5;

    /** A message that several objects can share, split around their names. */
    public record Template(String before, List<String> objects, String after) {}

    /** Something outside the InstallPlan whose change may resolve a finding. */
    public record Awaited(String kind, String name) {
        public static Awaited operatorGroup(ObjectKey group) {
            return new Awaited("OperatorGroup", group.toString());
        }

        /** Any CRD of an API group. */
        public static Awaited apiGroup(String group) {
            return new Awaited("APIGroup", group);
        }
    }

    public PlanFinding(Reason reason, String message, List<Awaited> awaits) {
        this(reason, message, awaits, null);
    }

    public PlanFinding(Reason reason, String message) {
        this(reason, message, List.of());
    }

    /** A finding that other objects may share. Findings that differ only in the object can be {@link #merged}. */
    public static PlanFinding about(Reason reason, String before, String object, String after) {
        return of(reason, new Template(before, List.of(object), after), List.of());
    }

    /** Returns one finding per cause, listing the affected objects. */
    public static List<PlanFinding> merged(List<PlanFinding> findings) {
        Map<List<Object>, PlanFinding> byCause = new LinkedHashMap<>();
        findings.forEach(finding -> byCause.merge(finding.cause(), finding, PlanFinding::plus));
        return List.copyOf(byCause.values());
    }

    public PlanFinding awaiting(Awaited awaited) {
        return new PlanFinding(reason, message, List.of(awaited), template);
    }

    private static PlanFinding of(Reason reason, Template template, List<Awaited> awaits) {
        return new PlanFinding(
                reason,
                template.before + DisplayText.list(template.objects, OBJECTS_NAMED) + template.after,
                awaits,
                template);
    }

    private List<Object> cause() {
        return template == null ? List.of(reason, message) : List.of(reason, template.before, template.after);
    }

    private PlanFinding plus(PlanFinding other) {
        List<Awaited> both = union(awaits, other.awaits);
        return template == null || other.template == null
                ? new PlanFinding(reason, message, both)
                : of(
                        reason,
                        new Template(template.before, union(template.objects, other.template.objects), template.after),
                        both);
    }

    private static <T> List<T> union(List<T> one, List<T> other) {
        return Stream.concat(one.stream(), other.stream()).distinct().toList();
    }

    /** Stable values that are used as condition reasons. */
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
