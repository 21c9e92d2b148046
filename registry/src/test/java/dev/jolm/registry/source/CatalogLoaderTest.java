package dev.jolm.registry.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.RegistrySettings;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogLoaderTest {
    @TempDir
    Path cache;

    @AutoClose
    private final DiskSpool spool = DiskSpool.temporary();

    private final CatalogLoader loader = new CatalogLoader((type, key) -> Optional.of(key)
            .filter(named -> named.name().equals("broken"))
            .map(named -> new KubeObject(type.newObject(named.namespace(), named.name())
                    .set(
                            "data",
                            Json.object()
                                    .put("packages", "[{packageName: a, channels: [{name: x, currentCSV: missing}]}]")
                                    .put("clusterServiceVersions", "[]")
                                    .put("customResourceDefinitions", "[]")))));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{sourceType: configmap} | spec.configMap is empty",
                "{sourceType: configmap, configMap: absent} | ConfigMap olm/absent does not exist",
                "{sourceType: configmap, configMap: broken} | missing",
                "{sourceType: http, configMap: broken} | is unknown; use grpc or configmap",
                "{sourceType: grpc} | spec.image and spec.address are both empty"
            })
    void anInvalidSourceIsRejectedWithItsCause(String spec, String cause) {
        assertThatThrownBy(() -> loader.load(source(spec), new ImageClient(RegistrySettings.of(cache)), spool))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aMissingSecretIsNamedOnlyIfThePullFails() {
        CatalogSource source = source("{sourceType: grpc, secrets: [absent]}");

        assertThat(loader.<String>withCredentials(source, credentials -> "pulled"))
                .isEqualTo("pulled");
        assertThatThrownBy(() -> loader.withCredentials(source, credentials -> {
                    throw new RegistryException("denied");
                }))
                .hasMessage("denied. Also, Secret olm/absent of spec.secrets does not exist");
    }

    private static CatalogSource source(String spec) {
        return CatalogSource.of(Yaml.object("{metadata: {namespace: olm, name: apps}, spec: " + spec + "}"));
    }
}
