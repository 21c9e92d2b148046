package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.rbac.AccessLevel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The three ClusterRoles that aggregate admin, edit and view access to an OperatorGroup's APIs. */
public final class OperatorGroupRoleRenderer {
    public static final String PREFIX = "olm.og.";
    private static final int MAX_NAME_LENGTH = 253;

    private OperatorGroupRoleRenderer() {}

    /** The roles for an OperatorGroup, given the original CSVs in its namespace. */
    public static List<ObjectNode> of(OperatorGroup group, List<ClusterServiceVersion> originals) {
        Set<Gvk> apis = new HashSet<>(ProvidedApisAnnotation.listed(group));
        originals.forEach(csv -> apis.addAll(ProvidedApisAnnotation.of(csv)));
        return Stream.of(AccessLevel.values())
                .map(level -> role(group, level, apis))
                .toList();
    }

    private static ObjectNode role(OperatorGroup group, AccessLevel level, Set<Gvk> apis) {
        ObjectNode role = Labels.ownedBy(group, BuiltInTypes.CLUSTER_ROLE.newObject("", name(group.key(), level)));
        apis.stream()
                .map(level::aggregationLabel)
                .sorted()
                .forEach(label -> role.withArray("/aggregationRule/clusterRoleSelectors")
                        .addObject()
                        .putObject("matchLabels")
                        .put(label, "true"));
        return role;
    }

    private static String name(ObjectKey group, AccessLevel level) {
        String suffix = "." + level + "-" + Hashes.sha224Base62(group + "/" + level);
        int room = MAX_NAME_LENGTH - PREFIX.length() - suffix.length();
        return PREFIX + group.name().substring(0, Math.min(room, group.name().length())) + suffix;
    }
}
