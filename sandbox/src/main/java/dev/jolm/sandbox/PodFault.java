package dev.jolm.sandbox;

/** A way in which the {@link SimulatedNode} can keep a Deployment from becoming available. */
public enum PodFault {
    /** The rollout is under way, and no replica is ready. */
    UNREADY,
    /** As {@link #UNREADY}, with one Pod whose containers are in CrashLoopBackOff. */
    CRASH_LOOPING,
    /** No replica is ready, and the rollout has failed with ProgressDeadlineExceeded. */
    PAST_DEADLINE
}
