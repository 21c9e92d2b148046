package dev.jolm.planner.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.yaml.Yaml;
import dev.jolm.planner.render.InstallTarget;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KeptDeploymentTest {
    private static final Optional<CertificateMounts> CERTIFICATE =
            Optional.of(new CertificateMounts("cert", "ca-1", Set.of()));

    private final ClusterServiceVersion csv = csv("a,b");
    private final ObjectNode live = render(csv, CERTIFICATE, "debug");

    KeptDeploymentTest() {
        live.putObject("status").put("availableReplicas", 1);
        live.withObject("/spec/template/spec/containers/0").put("image", "edited");
    }

    @Test
    void whatRunsIsKeptUnlessItLacksAChangeThatWasAskedFor() {
        assertThat(kept(csv("b,a"), CERTIFICATE, "debug").mayBeKept()).isTrue();

        assertThat(kept(csv, CERTIFICATE, "info").mayBeKept()).isFalse();
        assertThat(kept(csv("a"), CERTIFICATE, "debug").mayBeKept()).isFalse();
        assertThat(kept(csv, Optional.of(new CertificateMounts("cert", "ca-2", Set.of())), "debug")
                        .mayBeKept())
                .isFalse();
        live.remove("status");
        assertThat(kept(csv, CERTIFICATE, "debug").mayBeKept()).isFalse();
    }

    @Test
    void aChangeOnEitherSideEndsIt() {
        live.withObject("/metadata/annotations")
                .put(KeptDeployment.ANNOTATION, kept(csv, CERTIFICATE, "debug").mark());
        live.remove("status");
        assertThat(kept(csv("b,a"), CERTIFICATE, "debug").isKept()).isTrue();

        assertThat(kept(csv, CERTIFICATE, "info").isKept()).isFalse();
        live.withObject("/spec/template/spec/containers/0").put("image", "edited-again");
        assertThat(kept(csv, CERTIFICATE, "debug").isKept()).isFalse();
    }

    private KeptDeployment kept(ClusterServiceVersion wanted, Optional<CertificateMounts> certificate, String level) {
        return new KeptDeployment(render(wanted, certificate, level), config(level), new KubeObject(live));
    }

    private static ObjectNode render(ClusterServiceVersion csv, Optional<CertificateMounts> certificate, String level) {
        var target = new InstallTarget("a", List.of("a"), null, OwnerReference.plain(csv), csv.annotations());
        return Deployments.render(csv.name(), csv.spec().deployments().get(0), target, certificate, config(level));
    }

    private static Overrides config(String level) {
        return new Overrides(Yaml.object("env: [{name: LEVEL, value: " + level + "}]"), Json.MAPPER.missingNode());
    }

    private static ClusterServiceVersion csv(String targets) {
        return ClusterServiceVersion.of(Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: app.v1, namespace: a, annotations: {olm.targetNamespaces: "%s"}}
                spec:
                  install:
                    spec:
                      deployments: [{name: app, spec: {template: {spec: {containers: [{name: manager, image: shipped}]}}}}]
                """.formatted(targets)));
    }
}
