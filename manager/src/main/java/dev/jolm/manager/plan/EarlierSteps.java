package dev.jolm.manager.plan;

import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.model.Crd;
import dev.jolm.model.api.ClusterServiceVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the earlier InstallPlans of a previewed upgrade would have written by the time that a later one is checked. */
final class EarlierSteps {
    private final Map<String, Crd> crds = new HashMap<>();
    private final List<ClusterServiceVersion> csvs = new ArrayList<>();

    void add(List<Planned> releases, List<CrdOutcome> changes) {
        releases.forEach(planned -> csvs.add(planned.csv()));
        changes.forEach(change ->
                change.write().ifPresent(write -> crds.put(change.part().name(), write.outcome(change.live()))));
    }

    Optional<Crd> crd(String name) {
        return Optional.ofNullable(crds.get(name));
    }

    List<ClusterServiceVersion> csvs() {
        return csvs;
    }
}
