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

    /** Whether the operator runs and, if not, why. */
    Ready,
    /** A newer release exists and is not chosen. */
    UpgradeHeldBack,
    /** Present while a pin is set, and true if the installed release is inside it. */
    Pinned,
    /** The last move was backwards. It is false until the rollback is done. */
    RolledBack,
    /** Its message is the history, as JSON. */
    ReleaseHistory,
    SelfHealingBlocked,
    AddOnsSkipped,
    StorageMigrationBlocked,
    RemovedApisConverted
}
