package dev.jolm.manager;

import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.control.Reconciler;
import java.util.ArrayList;
import java.util.List;

/** Wires the reconcilers together. */
final class Reconcilers {
    private Reconcilers() {}

    static List<Reconciler> create(Cluster cluster, ManagerSettings settings) {
        List<Reconciler> all = new ArrayList<>();
        return all;
    }
}
