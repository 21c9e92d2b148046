package dev.jolm.api.v0;

/** The types of the conditions that jolm writes on a Subscription. */
public enum SubscriptionConditionType {
    // Upstream OLM writes these too.
    CatalogSourcesUnhealthy,
    ResolutionFailed,
    BundleUnpacking,
    BundleUnpackFailed,
    InstallPlanPending,
    InstallPlanFailed,
    InstallPlanMissing,
    Deprecated,
    PackageDeprecated,
    ChannelDeprecated,
    BundleDeprecated,

    /** Whether the operator is running and, if not, why. */
    Ready,
    /** A newer release exists but was not selected. */
    UpgradeHeldBack,
    /** Present while a pin is set; true if the installed release matches it. */
    Pinned,
    /** The last change was a rollback. False until the rollback completes. */
    RolledBack,
    /** Its message is the history, as JSON. */
    ReleaseHistory,
    /** Its message lists, as JSON, the invalid releases that the pending upgrade passes over. */
    ReleasesSkipped,
    /** The work on its InstallPlan or CSV is queued, slow or keeps failing. */
    ReconcileDelayed,
    /** The operator was reported as ready although its roles for users were not in effect in time. */
    UserRolesMissing,
    /** Present under a signature policy; false if that allows the installed release unsigned. */
    SignatureVerified,
    SelfHealingBlocked,
    AddOnsSkipped,
    StorageMigrationBlocked,
    RemovedApisConverted
}
