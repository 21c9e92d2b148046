package dev.jolm.engine.rbac;

import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import java.util.List;
import java.util.Locale;

/** The levels of access that Kubernetes' own ClusterRoles for users have. */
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

    /** The label by which a group's ClusterRole of this level takes in the roles of an API. */
    public String aggregationLabel(Gvk api) {
        return "olm.opgroup.permissions/aggregate-to-" + Hashes.fnv1a(api.toString()) + "-" + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
