package dev.jolm.manager.faults;

/** What can go wrong around a manager. */
enum InjectedFault {
    KILL_BEFORE_WRITE,
    KILL_AFTER_WRITE,
    CONFLICT,
    THROTTLING,
    SERVER_ERROR,
    /** The request is lost, and the connection ends with no answer. */
    HANG_UP,
    /** The request takes effect, and the answer says that it timed out. */
    TIME_OUT,
    WATCHES_EXPIRE,
    LAYER_CUT,
    CACHE_WIPED,
    CACHE_CORRUPTED,
    API_SERVER_RESTART,
    ETCD_SNAPSHOT,
    /** Returns the whole cluster to the last snapshot. */
    ETCD_RESTORE
}
