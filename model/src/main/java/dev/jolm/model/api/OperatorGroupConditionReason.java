package dev.jolm.model.api;

/** The reasons of an OperatorGroup's conditions. */
public enum OperatorGroupConditionReason {
    ServiceAccountNotFound,
    MultipleOperatorGroupsFound,
    InvalidSelector,
    InvalidTargetNamespace
}
