package dev.jolm.engine.group;

import java.util.stream.Stream;

/** The reasons why a CSV fails its OperatorGroup checks, as they appear in {@code status.reason}. */
public enum OperatorGroupFailureReason {
    NoOperatorGroup,
    TooManyOperatorGroups,
    NoTargetNamespaces,
    InvalidInstallModes,
    UnsupportedOperatorGroup,
    CannotModifyStaticOperatorGroupProvidedAPIs,
    InterOperatorGroupOwnerConflict;

    public static boolean includes(String reason) {
        return Stream.of(values()).anyMatch(value -> value.name().equals(reason));
    }
}
