package dev.jolm.api.v0;

/**
 * The reasons of a Subscription's conditions, except those that come from the resolver, an InstallPlan, a CSV or a pod.
 */
public enum SubscriptionReason {
    // Ready
    Succeeded,
    Resolving,
    WaitingForCatalog,
    Unpacking,
    Installing,
    Upgrading,
    RequiresApproval,
    CatalogUnavailable,
    BundleUnpackFailed,
    InstallPlanFailed,
    InvalidPatch,
    InvalidImageRewrite,

    // CatalogSourcesUnhealthy
    AllCatalogSourcesHealthy,
    NoCatalogSourcesFound,
    UnhealthyCatalogSourceFound,

    // Pinned
    InsidePin,
    /** Also a reason of Ready. */
    OutsidePin,
    NotInstalled,

    // RolledBack
    InProgress,
    Refused,
    Requested,
    UpgradeFailed,

    // SignatureVerified
    Signed,
    UnsignedAllowed,

    // The other conditions
    UnpackingInProgress,
    ReferencedInstallPlanNotFound,
    ManifestsConverted,
    TimedOut,
    Recorded
}
