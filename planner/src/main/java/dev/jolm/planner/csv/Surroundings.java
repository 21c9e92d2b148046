package dev.jolm.planner.csv;

import dev.jolm.model.Gvk;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Version;
import dev.jolm.model.api.CsvSpec;
import java.util.List;
import java.util.Optional;

/** What a CSV's requirements are judged against. */
public interface Surroundings {
    Version kubeVersion();

    Optional<? extends Resource> crd(String name);

    Optional<? extends Resource> apiService(String name);

    /** Whether discovery lists this kind. */
    boolean serves(Gvk api);

    Optional<? extends Resource> account(Key key);

    /** The rules bound to a service account by name, within a namespace or, for an empty one, everywhere. */
    List<CsvSpec.PolicyRule> granted(Key account, String namespace);
}
