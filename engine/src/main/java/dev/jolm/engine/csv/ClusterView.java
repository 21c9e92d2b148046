package dev.jolm.engine.csv;

import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import java.util.List;
import java.util.Optional;

/** What a CSV's requirements are judged against. */
public interface ClusterView {
    Version kubeVersion();

    Optional<? extends Resource> crd(String name);

    Optional<? extends Resource> apiService(String name);

    /** Whether discovery lists this kind. */
    boolean serves(Gvk api);

    Optional<? extends Resource> account(ObjectKey key);

    /** The rules bound to a service account by name, within a namespace or, for an empty one, everywhere. */
    List<CsvSpec.PolicyRule> granted(ObjectKey account, String namespace);
}
