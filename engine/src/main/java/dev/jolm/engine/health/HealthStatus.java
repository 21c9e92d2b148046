package dev.jolm.engine.health;

/** An operator's health in one word. One that runs while an upgrade waits for approval is healthy. */
public enum HealthStatus {
    Healthy,
    Installing,
    Upgrading,
    /** Its first install waits for a person. */
    NeedsApproval,
    /** It runs, but its upgrade, its resolution or the migration of its objects fails. */
    Degraded,
    Failed,
    Removing,
    /** The caller may not see enough to tell. */
    Unknown;

    public boolean isFailing() {
        return this == Failed || this == Degraded;
    }
}
