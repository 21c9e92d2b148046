package dev.jolm.api.v0;

/** The values of {@code status} in a CSV's {@code status.requirementStatus}. */
public enum RequirementStatus {
    Present,
    NotPresent,
    PresentNotSatisfied,
    PresentNotAvailable,
    DeploymentFound,
    DeploymentNotFound,

    // For the policy rules of a ServiceAccount
    Satisfied,
    NotSatisfied
}
