package dev.jolm.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnershipPolicyTest {
    /** Installs are written as {@code namespace:package:major version}; the first of the users is the writer. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            someone else's, and equal          | CLUSTER_ROLE | true  |             | LEAVE    | LEAVE
            someone else's, and different      | CLUSTER_ROLE | false |             | Conflict | Conflict
            a user's ConfigMap                 | CONFIG_MAP   | false |             | WRITE    | JOIN
            the predecessor's                  | CLUSTER_ROLE | false | a:p:1       | WRITE    | JOIN
            an older release's, elsewhere      | CLUSTER_ROLE | false | b:p:1       | WRITE    | JOIN
            a newer release's, elsewhere       | CLUSTER_ROLE | false | b:p:3       | JOIN     | JOIN
            another package's, and equal       | CLUSTER_ROLE | true  | b:q:1       | JOIN     | JOIN
            another package's, and different   | CLUSTER_ROLE | false | b:q:1       | Conflict | JOIN
            shared, and changed by the upgrade | CLUSTER_ROLE | false | a:p:1 b:q:1 | Conflict | JOIN
            shared, and kept by the upgrade    | CLUSTER_ROLE | true  | a:p:1 b:q:1 | WRITE    | JOIN
            """)
    void decides(
            String situation,
            BundleObjectKind kind,
            boolean equal,
            String users,
            String onInstall,
            String onDriftRepair) {
        List<OwningRelease> installs = users == null
                ? List.of()
                : Stream.of(users.split(" ")).map(OwnershipPolicyTest::install).toList();
        BundleObject theirs = bundleObject(kind, equal ? "get" : "list");
        var live = new KubeObject(
                installs.isEmpty() ? theirs.json() : SharedOwnershipMetadata.claim(theirs, installs.get(0), null));

        var policy = new OwnershipPolicy(bundleObject(kind, "get"), install("a:p:2"), live, installs, () -> live);

        assertThat(policy.onInstall().toString()).startsWith(onInstall);
        assertThat(policy.onDriftRepair().toString()).startsWith(onDriftRepair);
    }

    private static BundleObject bundleObject(BundleObjectKind kind, String verb) {
        ObjectNode object =
                kind.type().newObject("a", "shared").setAll(Yaml.object("{rules: [{verbs: [" + verb + "]}]}"));
        return new BundleObject(object, kind, false);
    }

    private static OwningRelease install(String text) {
        String[] bundleObjects = text.split(":", -1);
        return new OwningRelease(
                new ObjectKey(bundleObjects[0], bundleObjects[1] + ".v" + bundleObjects[2]),
                bundleObjects[1],
                Version.parseTolerant(bundleObjects[2]),
                "",
                null);
    }
}
