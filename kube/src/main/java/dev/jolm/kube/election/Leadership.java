package dev.jolm.kube.election;

/** Whether this replica is the leader. A replica may lose leadership, become a standby and regain it. */
public interface Leadership {
    /** For a manager that runs without leader election. */
    Leadership SOLE = new Leadership() {
        @Override
        public boolean isLeading() {
            return true;
        }

        @Override
        public void onChange(Runnable listener) {}
    };

    /** Cheap to call. While it is false, the manager's client rejects all writes except dry runs and access reviews. */
    boolean isLeading();

    /** The listener runs after leadership is gained or lost, and must not block. */
    void onChange(Runnable listener);
}
