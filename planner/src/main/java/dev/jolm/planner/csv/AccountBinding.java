package dev.jolm.planner.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.Types;

/** Fills in a RoleBinding or ClusterRoleBinding that gives one role to one service account. */
public final class AccountBinding {
    private AccountBinding() {}

    public static ObjectNode fill(ObjectNode binding, ApiType roleType, String role, Key account) {
        binding.putObject("roleRef")
                .put("apiGroup", roleType.gvk().group())
                .put("kind", roleType.kind())
                .put("name", role);
        binding.putArray("subjects")
                .addObject()
                .put("kind", Types.SERVICE_ACCOUNT.kind())
                .put("name", account.name())
                .put("namespace", account.namespace());
        return binding;
    }
}
