package dev.jolm.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import java.util.List;
import org.junit.jupiter.api.Test;

class InstallPlanFingerprintTest {
    private static final String OWN = "{targetNamespaces: [team, other]}";
    private static final ResolvedRelease APP = release("app", "sha256:1");
    private static final ResolvedRelease DB = release("db", "sha256:2");

    @Test
    void changesWithWhateverIsApproved() {
        var converted = new ResolvedRelease(APP.bundle().converting(true), "stable", "", "", false);

        assertThat(List.of(
                        of(List.of(APP), "get", OWN),
                        of(List.of(release("app", "sha256:3")), "get", OWN),
                        of(List.of(converted), "get", OWN),
                        of(List.of(APP, DB), "get", OWN),
                        of(List.of(APP), "delete", OWN),
                        of(List.of(APP), "get", "{}"),
                        of(List.of(APP), "get", "{selector: {matchLabels: {a: b}}}")))
                .doesNotHaveDuplicates()
                .allMatch(fingerprint -> fingerprint.matches("[0-9a-f]{40}"));
    }

    @Test
    void dependsOnNoOrderAndNoRoute() {
        var mirrored = new ResolvedRelease(
                new BundleRef("olm/mirror", "app", "app", "mirror/app", "sha256:1"), "fast", "app.v0", "", false);

        assertThat(of(List.of(APP, DB), "get", OWN))
                .isEqualTo(of(List.of(DB, mirrored), "get", "{targetNamespaces: [other, team]}"));
    }

    private static ResolvedRelease release(String name, String digest) {
        return new ResolvedRelease(new BundleRef("olm/hub", name, name, "", digest), "stable", "", "", false);
    }

    private static String of(List<ResolvedRelease> releases, String verb, String groupSpec) {
        String csv = """
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: %s}
                spec: {install: {spec: {permissions: [{serviceAccountName: op, rules: [{apiGroups: [""], resources: [pods], verbs: [%s]}]}]}}}
                """;
        return InstallPlanFingerprint.of(
                releases,
                bundle -> BundleManifests.of(List.of(Yaml.object(csv.formatted(bundle.name(), verb))), bundle.name()),
                OperatorGroup.of(Yaml.object("{metadata: {namespace: team}, spec: " + groupSpec + "}")));
    }
}
