package dev.jolm.api.v0;

/** The reasons of an OperatorGroup's conditions. */
public enum OperatorGroupConditionReason {
    ServiceAccountNotFound,
    MultipleOperatorGroupsFound,
    InvalidSelector,
    InvalidTargetNamespace
}
