package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageReleaseQuery;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.kube.KubeClient;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code search}, {@code show} and {@code list}. It stands here to share the sandbox of the commands that install. */
@ExtendWith(SandboxProcessExtension.class)
class FindIT {
    @Test
    void aPackageIsFoundInstalledPinnedAndShownWithItsHistory(SandboxProcess box) throws IOException {
        assertThat(box.launched(0, "search sought").out())
                .containsPattern("NAME +VERSION +CATALOG +SUMMARY\nsought +\\S+ +olm/tests");
        JsonNode offered = box.ok("show sought -o json").json();
        assertThat(offered.path("installed")).isEmpty();
        assertThat(offered.at("/package/channels/0/graph/edges")).hasSize(1);
        assertThat(offered.at("/package/permissions").isObject()).isTrue();
        String newest = offered.at("/package/channels/0/releases/0/version").asText();
        String oldest = offered.at("/package/channels/0/releases/1/version").asText();

        box.ok("install sought -n sought --version " + oldest);
        box.awaitThat(() -> box.ok("list -n sought -o json")
                .json()
                .at("/operators/0/newer")
                .asText()
                .equals(newest));

        assertThat(box.launched(0, "list -A").out())
                .containsPattern("sought +sought +" + oldest + " +\\S+ +Healthy +" + oldest + " +" + newest
                        + " is outside the pin");
        assertThat(box.launched(0, "show sought").out())
                .contains("Installed in namespace sought")
                .containsPattern("Pin: +" + oldest)
                .containsPattern("sought.v" + oldest + " +" + oldest + " +Installed");
        box.ok("uninstall sought -n sought -y");
    }

    @Test
    void aNearMissGetsAHint(SandboxProcess box) {
        assertThat(box.ok("search guestbok").err()).contains("did you mean 'guestbook'?");
        assertThat(box.ok("search guestbook --provider nobody").err()).contains("for --provider are jolm");
        assertThat(box.ok("search zzzzzz -o json").json().path("packages").isArray())
                .isTrue();
        box.run("show guestbok").assertRefused("did you mean guestbook?");
        box.run("show guestbook --catalog tests").assertRefused("it is in olm/catalog");
        box.run("show guestbook --channel nightly").assertRefused("has no channel nightly");
        box.run("show guestbook --version 9.0.0").assertRefused("has no version 9.0.0", "1.1.0, 1.0.0");
        assertThat(box.ok("show guestbook --version 1.0.0 --details").out())
                .contains("Guestbook 1.0.0", "package notebook >=1.0.0 <2.0.0", "VERBS");
    }

    @Test
    void aUserWithFewRightsSeesWhatTheyMayAndIsToldTheRest(SandboxProcess box) {
        KubeClient user = box.kube.as(new ObjectKey("default", "narrow"));
        assertThatThrownBy(() -> new PackageApiClient(user).searchIndex(""))
                .hasMessageContaining("you do not have permission to list packages in namespace default");
        assertThat(new InstalledOperatorLister(user).list("default").notes())
                .singleElement()
                .asString()
                .contains("you do not have permission to list operators");

        box.kube.apply(BuiltInTypes.ROLE, Yaml.object("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: narrow, namespace: default}
                rules: [{apiGroups: [operators.coreos.com, packages.operators.coreos.com], resources: [subscriptions, packagemanifests], verbs: [list]}]
                """));
        box.kube.apply(BuiltInTypes.ROLE_BINDING, Yaml.object("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: narrow, namespace: default}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: narrow}
                subjects: [{kind: ServiceAccount, name: narrow, namespace: default}]
                """));
        box.awaitThat(() -> new InstalledOperatorLister(user)
                .list("")
                .notes()
                .contains("you do not have permission to list clusterserviceversions in namespace default"));

        assertThat(new PackageApiClient(user).searchIndex("").notes())
                .anyMatch(note -> note.endsWith("showing only namespace default"));
        PackageDetail detail = new PackageApiClient(user).show(PackageReleaseQuery.of("default", "guestbook"));
        assertThat(detail.chosenChannel().releases()).hasSize(2);
        assertThat(detail.permissions()).isNull();
        assertThat(detail.notes())
                .anyMatch(note -> note.contains("you do not have permission to get packagemanifests/releases"));
    }
}
