package dev.jolm.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RenderedBundleTest {
    private static final String BUNDLE = """
            kind: ClusterServiceVersion
            metadata: {name: a.v1, namespace: placeholder, uid: x, annotations: {certified: false, jolm.dev/bundle: forged}}
            spec:
              replaces: a.v0
              relatedImages: [{image: example.invalid/a}]
              install: {strategy: deployment, spec: {permissions: [{serviceAccountName: sa, rules: []}]}}
              customresourcedefinitions: {owned: [{name: roles.a.example, version: v1, kind: Role}]}
              webhookdefinitions: [{type: ConversionWebhook, conversionCRDs: [roles.a.example]}]
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: elsewhere, creationTimestamp: null}, stringData: {a: b, c: null}, status: {}}
            ---
            {apiVersion: a.example/v1, kind: Role, metadata: {name: sample}}
            ---
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: sa}, automountServiceAccountToken: false}
            ---
            {kind: ClusterRole, metadata: {name: bare}}
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: extra}}
            ---
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: roles.a.example}, spec: {group: a.example, conversion: {strategy: Webhook}}}
            """;

    private final BundleManifests manifests = BundleManifests.of(
            Yaml.read(BUNDLE, "bundle").stream()
                    .map(document -> (ObjectNode) document.json())
                    .toList(),
            "bundle");
    private final ResolvedRelease release =
            new ResolvedRelease(new BundleRef("olm/hub", "a", "a.v1", "", "sha256:1"), "Stable_1", "", "{}", true);
    private final RenderedRelease planned =
            RenderedRelease.of(release, manifests, OperatorGroup.of(OperatorGroup.TYPE.newObject("team", "group")));
    private final RenderedBundle bundle = planned.bundle();

    @Test
    void placesObjectsInOrderAndTellsKindsApartByGroup() {
        assertThat(bundle.bundleObjects())
                .extracting(BundleObject::kind)
                .containsExactly(
                        "CustomResourceDefinition", "ServiceAccount", "Secret", "ClusterRole", "Role", "RoleBinding");
        assertThat(bundle.bundleObjects().get(3).gvk()).isEqualTo(BuiltInTypes.CLUSTER_ROLE.gvk());
        assertThat(bundle.bundleObjects().get(0).json().path("spec")).hasToString("{\"group\":\"a.example\"}");
        assertThat(bundle.bundleObjects().get(1).generated()).isFalse();
        assertThat(bundle.bundleObjects().get(2).json())
                .isEqualTo(Yaml.object(
                        "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: team}, stringData: {a: b}}"));
        assertThat(bundle.samples())
                .extracting(sample -> sample.gvk() + " " + sample.name())
                .containsExactly("Role.v1.a.example sample");
        assertThat(planned.unsupported())
                .singleElement()
                .extracting(InstallPlanProblem::reason)
                .isEqualTo(InstallPlanProblem.Reason.UnsupportedResource);
    }

    @Test
    void anotherKindOfOwnerIsNamedInTheOwnerLabels() {
        var owner = new OwnerReference("example.com/v1", "Extension", "a", "uid-1", true, true);
        var target = new InstallTarget("team", List.of("team"), null, owner, Map.of());

        assertThat(RenderedBundle.of(manifests, target, RenderConfig.DEFAULT).all())
                .filteredOn(object -> object.label(Labels.OWNER).isPresent())
                .isNotEmpty()
                .allSatisfy(object -> assertThat(object.labels())
                        .containsEntry(Labels.OWNER_KIND, "Extension")
                        .containsEntry(Labels.OWNER, "a"));
    }

    @Test
    void anotherConfigDoesNotRenderTheBundleObjectsAgain() {
        assertThat(bundle.with(RenderConfig.of(DeploymentOverrides.NONE)).bundleObjects())
                .isSameAs(bundle.bundleObjects());
    }

    @Test
    void theCsvRecordsItsBundleAndTakesItsEdgeFromTheResolution() {
        ClusterServiceVersion csv = planned.csv();

        assertThat(csv.key() + csv.uid()).isEqualTo("team/a.v1");
        assertThat(BundleRef.of(csv)).contains(release.bundle());
        assertThat(csv.spec().replaces()).isEmpty();
        assertThat(csv.json().at("/metadata/annotations/certified").textValue()).isEqualTo("false");
        assertThat(csv.json().at("/spec/displayName").textValue()).isEmpty();
    }

    @Test
    void aPlansStepsGiveItsReleasesBack() {
        List<InstallPlan.Step> steps = InstallPlanStepConverter.of(release, bundle);

        assertThat(steps)
                .extracting(step -> step.resource().kind())
                .containsExactly(
                        "CustomResourceDefinition",
                        "Subscription",
                        "ClusterServiceVersion",
                        "ServiceAccount",
                        "BundleSecret",
                        "ClusterRole",
                        "Role",
                        "RoleBinding");
        assertThat(steps.get(1).resource().name()).matches("a-stable-1-hub-olm-[0-9a-f]{8}");
        assertThat(InstallPlanStepConverter.releases(
                        new InstallPlan.Status("", "", List.of(), steps, List.of(), List.of(), null, "")))
                .containsExactly(release);
    }
}
