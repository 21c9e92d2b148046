package dev.jolm.engine.health;

/** An operator's health in one word. A running operator whose upgrade waits for approval is healthy. */
public enum OperatorHealthStatus {
    Healthy,
    Installing,
    Upgrading,
    /** Its first install is waiting for approval. */
    NeedsApproval,
    /** It is installed, but it is scaled to zero or not as declared, or its upgrade, resolution or storage migration is failing. */
    Degraded,
    Failed,
    Removing,
    /** The caller lacks the permissions to determine the health. */
    Unknown;

    public boolean isFailing() {
        return this == Failed || this == Degraded;
    }
}
