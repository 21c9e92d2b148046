package dev.jolm.model.api;

/** The values of a Subscription's {@code status.state}. */
public enum SubscriptionState {
    UpgradePending,
    AtLatestKnown,
    UpgradeFailed
}
