package dev.jolm.api.v0;

/** The types of an OperatorGroup's conditions. Each is present only while it is true. */
public enum OperatorGroupConditionType {
    OperatorGroupServiceAccount,
    MultipleOperatorGroup,
    InvalidTargets
}
