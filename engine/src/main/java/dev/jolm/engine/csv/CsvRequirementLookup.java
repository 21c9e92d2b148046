package dev.jolm.engine.csv;

import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import java.util.List;
import java.util.Optional;

/** The cluster state that a CSV's requirements are checked against. */
public interface CsvRequirementLookup {
    Version kubeVersion();

    Optional<? extends Resource> crd(String name);

    Optional<? extends Resource> apiService(String name);

    /** Whether discovery lists this kind. */
    boolean serves(Gvk api);

    Optional<? extends Resource> account(ObjectKey key);

    /** The rules bound directly to a ServiceAccount in a namespace, or cluster-wide if the namespace is empty. */
    List<CsvSpec.PolicyRule> granted(ObjectKey account, String namespace);
}
