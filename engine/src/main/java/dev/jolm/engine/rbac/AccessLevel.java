package dev.jolm.engine.rbac;

import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import java.util.List;
import java.util.Locale;

/** The access levels of Kubernetes' user-facing ClusterRoles. */
public enum AccessLevel {
    ADMIN("*"),
    EDIT("create,update,patch,delete"),
    VIEW("get,list,watch");

    private final String verbs;

    AccessLevel(String verbs) {
        this.verbs = verbs;
    }

    List<String> verbs() {
        return List.of(verbs.split(","));
    }

    /** The label that aggregates an API's role into the OperatorGroup's ClusterRole for this level. */
    public String aggregationLabel(Gvk api) {
        return "olm.opgroup.permissions/aggregate-to-" + Hashes.fnv1a(api.toString()) + "-" + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
