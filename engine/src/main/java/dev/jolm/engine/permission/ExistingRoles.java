package dev.jolm.engine.permission;

import dev.jolm.api.Resource;
import java.util.List;

/** Looks up the roles that a cluster has. */
public interface ExistingRoles {
    ExistingRoles NONE = namespace -> List.of();

    /** The Roles of a namespace; for the empty name, the ClusterRoles. */
    List<? extends Resource> in(String namespace);
}
