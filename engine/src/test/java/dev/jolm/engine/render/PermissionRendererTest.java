package dev.jolm.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.testkit.UpstreamClusterFixture;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PermissionRendererTest {
    @Test
    void namesAndLabelsAreThoseThatUpstreamGives() {
        List<ObjectNode> objects = render(ClusterServiceVersion.of(Yaml.object("""
                kind: ClusterServiceVersion
                metadata: {name: a.v1, namespace: team}
                spec: {install: {spec: {permissions: [{serviceAccountName: sa, rules: [{resources: [pods], apiGroups: [""], verbs: [get]}]}]}}}
                """)));

        String name = "a.v1-sa-6HIp6kY8eQMp87Ixs4JLen8CMeuyO98MlgmyRy";
        assertThat(objects)
                .extracting(object -> new KubeObject(object).describe())
                .containsExactly("ServiceAccount team/sa", "Role team/" + name, "RoleBinding team/" + name);
        assertThat(new KubeObject(objects.get(1)).label("olm.permissions.hash"))
                .contains("11rrkxEvVvfh9HkCh7cyssbBqZFy9B7koZklln");
    }

    @Test
    @Tag("reference")
    void rendersWhatUpstreamInstalled() {
        List<ObjectNode> rendered = UpstreamClusterFixture.operators().stream()
                .flatMap(csv -> render(csv).stream())
                .toList();

        assertThat(rendered).hasSizeGreaterThanOrEqualTo(13).allSatisfy(object -> {
            var ours = new KubeObject(object);
            Resource theirs = UpstreamClusterFixture.find(ours.gvk(), ours.key())
                    .orElseThrow(() -> new AssertionError("upstream has no " + ours.describe()));
            assertThat(theirs.labels()).containsAllEntriesOf(ours.labels());
            Stream.of("rules", "roleRef", "subjects")
                    .forEach(field -> assertThat(object.path(field))
                            .as("%s of %s", field, ours.describe())
                            .isEqualTo(theirs.json().path(field)));
        });
    }

    private static List<ObjectNode> render(ClusterServiceVersion csv) {
        return RenderedBundle.of(new BundleManifests(csv, List.of()), csv.namespace()).bundleObjects().stream()
                .map(BundleObject::json)
                .toList();
    }
}
