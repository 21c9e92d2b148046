package dev.jolm.engine.permission;

import dev.jolm.api.Resource;
import java.util.List;

/** Looks up the roles that exist in the cluster. */
public interface ExistingRoleLookup {
    ExistingRoleLookup NONE = namespace -> List.of();

    /** The Roles in a namespace, or the ClusterRoles if the namespace is empty. */
    List<? extends Resource> in(String namespace);
}
