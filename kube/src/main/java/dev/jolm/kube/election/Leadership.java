package dev.jolm.kube.election;

/** Whether this replica is the one that writes. A replica may lose the lead, stand by, and win it again. */
public interface Leadership {
    /** For a manager that runs with no election. */
    Leadership SOLE = new Leadership() {
        @Override
        public boolean isLeading() {
            return true;
        }

        @Override
        public void onChange(Runnable listener) {}
    };

    /** Cheap. While it is false, the manager's client refuses every write but dry runs and access reviews. */
    boolean isLeading();

    /** Told after the lead was won or lost. The listener must not block. */
    void onChange(Runnable listener);
}
