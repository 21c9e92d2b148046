package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SandboxCommandTest {
    @ParameterizedTest
    @CsvSource({
        "examples/My Operators/, my-operators",
        "registry.example.com/team/index:v4.2, index",
        "out/etcd.yaml, etcd",
        "examples/catalog, catalog-2",
        "/, catalog-2"
    })
    void namesACatalogAfterItsSource(String source, String name) {
        assertThat(SandboxCommand.name(source, Set.of("catalog"))).isEqualTo(name);
    }
}
