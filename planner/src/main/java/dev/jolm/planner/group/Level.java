package dev.jolm.planner.group;

import dev.jolm.model.Gvk;
import dev.jolm.model.Hashes;
import java.util.List;
import java.util.Locale;

/** The levels of access that Kubernetes' own ClusterRoles for users have. */
enum Level {
    ADMIN("*"),
    EDIT("create,update,patch,delete"),
    VIEW("get,list,watch");

    private final String verbs;

    Level(String verbs) {
        this.verbs = verbs;
    }

    List<String> verbs() {
        return List.of(verbs.split(","));
    }

    /** The label by which a group's ClusterRole of this level takes in the roles of an API. */
    String aggregationLabel(Gvk api) {
        return "olm.opgroup.permissions/aggregate-to-" + Hashes.fnv1a(api.toString()) + "-" + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
