package dev.jolm.api.v0;

/** The values of a Subscription's {@code status.state}. */
public enum SubscriptionState {
    UpgradePending,
    AtLatestKnown,
    UpgradeFailed
}
