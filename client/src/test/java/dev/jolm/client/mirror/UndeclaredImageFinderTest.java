package dev.jolm.client.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import java.util.List;
import org.junit.jupiter.api.Test;

class UndeclaredImageFinderTest {
    @Test
    void findsImagesButNotWhatOnlyLooksLikeOne() {
        ObjectNode csv = Yaml.object("""
                kind: ClusterServiceVersion
                metadata:
                  name: a
                  annotations:
                    containerImage: docker.io/team/operator:1
                    alm-examples: '[{"apiVersion": "a.invalid/v1", "spec": {"image": "r.invalid/example:1"}}]'
                spec:
                  install:
                    spec:
                      deployments:
                      - spec:
                          template:
                            spec:
                              containers:
                              - image: team/operator:1
                                args: ['--solver=r.invalid/solver:1', '--url=https://r.invalid/a:1', '--listen=0.0.0.0:8080/metrics']
                                env:
                                - {name: RELATED_IMAGE_CACHE, value: 'redis:7'}
                                - {name: DATABASE, value: 'postgres:5432'}
                                - {name: IMAGES, value: "1=team/db:1\\n2=r.invalid/db:2"}
                                - {name: LABEL, value: 'app.kubernetes.io/name=db'}
                """);
        ObjectNode settings =
                Yaml.object("{kind: ConfigMap, metadata: {name: c}, data: {a: 'image: r.invalid/agent:1'}}");

        assertThat(UndeclaredImageFinder.find(
                        BundleManifests.of(List.of(csv, settings), "a"), List.of("team/operator:1", "r.invalid/db:2")))
                .containsOnlyKeys(
                        "r.invalid/example:1", "r.invalid/solver:1", "redis:7", "team/db:1", "r.invalid/agent:1")
                .containsEntry("redis:7", "the variable RELATED_IMAGE_CACHE");
    }
}
