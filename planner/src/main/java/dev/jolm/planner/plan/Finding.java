package dev.jolm.planner.plan;

import dev.jolm.model.Key;
import java.util.List;

/** Something that stops a plan. The message gives the object, the cause and the remedy. */
public record Finding(Reason reason, String message, List<Awaited> awaits) {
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

    public Finding(Reason reason, String message) {
        this(reason, message, List.of());
    }

    public Finding awaiting(Awaited awaited) {
        return new Finding(reason, message, List.of(awaited));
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
