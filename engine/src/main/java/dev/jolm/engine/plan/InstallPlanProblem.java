package dev.jolm.engine.plan;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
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
public record InstallPlanProblem(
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

    public InstallPlanProblem(Reason reason, String message, List<Awaited> awaits) {
        this(reason, message, awaits, null);
    }

    public InstallPlanProblem(Reason reason, String message) {
        this(reason, message, List.of());
    }

    /** A finding that other objects may share. Findings that differ only in the object can be {@link #merged}. */
    public static InstallPlanProblem about(Reason reason, String before, String object, String after) {
        return of(reason, new Template(before, List.of(object), after), List.of());
    }

    /** Returns one finding per cause, listing the affected objects. */
    public static List<InstallPlanProblem> merged(List<InstallPlanProblem> findings) {
        Map<List<Object>, InstallPlanProblem> byCause = new LinkedHashMap<>();
        findings.forEach(finding -> byCause.merge(finding.cause(), finding, InstallPlanProblem::plus));
        return List.copyOf(byCause.values());
    }

    public InstallPlanProblem awaiting(Awaited awaited) {
        return new InstallPlanProblem(reason, message, List.of(awaited), template);
    }

    private static InstallPlanProblem of(Reason reason, Template template, List<Awaited> awaits) {
        return new InstallPlanProblem(
                reason,
                template.before + UntrustedTextFormatter.list(template.objects, OBJECTS_NAMED) + template.after,
                awaits,
                template);
    }

    private List<Object> cause() {
        return template == null ? List.of(reason, message) : List.of(reason, template.before, template.after);
    }

    private InstallPlanProblem plus(InstallPlanProblem other) {
        List<Awaited> both = union(awaits, other.awaits);
        return template == null || other.template == null
                ? new InstallPlanProblem(reason, message, both)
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
        InvalidPatch,
        InvalidImageRewrite,
        GroupRefuses,
        ApiNotServed,
        ObjectConflict,
        UnsafeCrdChange,
        ConversionUnavailable,
        PermissionDenied,
        ServiceAccountRequired,
        ObjectRefused,
        BundleUnavailable,
        NoSubscription
    }
}
