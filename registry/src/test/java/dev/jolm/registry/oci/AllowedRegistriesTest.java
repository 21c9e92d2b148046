package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jolm.api.InputException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedRegistriesTest {
    @ParameterizedTest
    @CsvSource({
        "registry.example, registry.example/a/b:1, true",
        "Registry.Example/, registry.example/a, true",
        "registry.example, registry.example.evil.example/a, false",
        "registry.example, registry.example:5000/a, false",
        "registry.example, other.example/registry.example/a, false",
        "registry.example/team, registry.example/team/a, true",
        "registry.example/team, registry.example/team:1, true",
        "registry.example/team, registry.example/team-b/a, false",
        "docker.io/library, busybox, true",
        "index.docker.io/team, team/app, true",
        "docker.io/library, team/app, false",
    })
    void matchesWholeSegments(String prefix, String image, boolean allowed) {
        Throwable refusal =
                catchThrowable(() -> AllowedRegistries.parse(List.of(prefix)).require(ImageReference.parse(image)));

        if (allowed) {
            assertThat(refusal).isNull();
        } else {
            assertThat(refusal).hasMessageContaining("--allowed-registries");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://registry.example",
                "*.example",
                "",
                "team",
                "registry.example/a:1",
                "registry.example/a/../b"
            })
    void refusesWhatIsNoPrefix(String value) {
        assertThatThrownBy(() -> AllowedRegistries.parse(List.of(value)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("HOST[:PORT][/PATH]");
    }
}
