package dev.jolm.engine.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.InstallTarget;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeploymentAdoptionPolicyTest {
    private static final RenderConfig.TlsData CERTIFICATE = new RenderConfig.TlsData(Map.of(), "", "ca-1");

    private final ClusterServiceVersion csv = csv("a,b");
    private final ObjectNode live = render(csv, CERTIFICATE, "debug");

    DeploymentAdoptionPolicyTest() {
        live.putObject("status").put("availableReplicas", 1);
        live.withObject("/spec/template/spec/containers/0").put("image", "edited");
    }

    @Test
    void whatRunsIsKeptUnlessItLacksAChangeThatWasAskedFor() {
        assertThat(kept(csv("b,a"), CERTIFICATE, "debug").mayBeKept()).isTrue();

        assertThat(kept(csv, CERTIFICATE, "info").mayBeKept()).isFalse();
        assertThat(kept(csv("a"), CERTIFICATE, "debug").mayBeKept()).isFalse();
        assertThat(kept(csv, new RenderConfig.TlsData(Map.of(), "", "ca-2"), "debug")
                        .mayBeKept())
                .isFalse();
        live.remove("status");
        assertThat(kept(csv, CERTIFICATE, "debug").mayBeKept()).isFalse();
    }

    @Test
    void aChangeOnEitherSideEndsIt() {
        live.withObject("/metadata/annotations")
                .put(
                        DeploymentAdoptionPolicy.ANNOTATION,
                        kept(csv, CERTIFICATE, "debug").annotationValue());
        live.remove("status");
        assertThat(kept(csv("b,a"), CERTIFICATE, "debug").isKept()).isTrue();

        assertThat(kept(csv, CERTIFICATE, "info").isKept()).isFalse();
        live.withObject("/spec/template/spec/containers/0").put("image", "edited-again");
        assertThat(kept(csv, CERTIFICATE, "debug").isKept()).isFalse();
    }

    @Test
    void scalingDoesNotEndItButEditingTheReplicasDoes() {
        live.withObject("/spec").put("replicas", 1);
        live.withObject("/metadata/annotations")
                .put(
                        DeploymentAdoptionPolicy.ANNOTATION,
                        kept(csv, CERTIFICATE, "debug").annotationValue());
        live.withObject("/spec").put("replicas", 3);
        ObjectNode manager =
                Yaml.object("{manager: kubectl, subresource: scale, fieldsV1: {'f:spec': {'f:replicas': {}}}}");
        live.withObject("/metadata").putArray("managedFields").add(manager);
        assertThat(kept(csv, CERTIFICATE, "debug").isKept()).isTrue();

        manager.remove("subresource");
        assertThat(kept(csv, CERTIFICATE, "debug").isKept()).isFalse();
    }

    private DeploymentAdoptionPolicy kept(
            ClusterServiceVersion wanted, RenderConfig.TlsData certificate, String level) {
        return new DeploymentAdoptionPolicy(render(wanted, certificate, level), config(level), new KubeObject(live));
    }

    private static ObjectNode render(ClusterServiceVersion csv, RenderConfig.TlsData certificate, String level) {
        var target = new InstallTarget("a", List.of("a"), null, OwnerReference.plain(csv), csv.annotations());
        return RenderedBundle.of(
                        new BundleManifests(csv, List.of()),
                        target,
                        RenderConfig.of(config(level)).withCertificates(Map.of("app", certificate)))
                .deployments()
                .get(0);
    }

    private static DeploymentOverrides config(String level) {
        return new DeploymentOverrides(
                Yaml.object("env: [{name: LEVEL, value: " + level + "}]"), Json.MAPPER.missingNode());
    }

    private static ClusterServiceVersion csv(String targets) {
        return ClusterServiceVersion.of(Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: app.v1, namespace: a, annotations: {olm.targetNamespaces: "%s"}}
                spec:
                  webhookdefinitions: [{type: ValidatingAdmissionWebhook, generateName: check, deploymentName: app}]
                  install:
                    spec:
                      deployments: [{name: app, spec: {template: {spec: {containers: [{name: manager, image: shipped}]}}}}]
                """.formatted(targets)));
    }
}
