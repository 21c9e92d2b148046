package dev.jolm.client.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.registry.oci.ImageReference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorRegistryTest {
    private static final String DIGEST = "sha256:" + "a".repeat(64);

    private final MirrorRegistry registry = MirrorRegistry.parse("mirror.invalid:5000/all/");

    @ParameterizedTest
    @CsvSource({
        "a.invalid/team/db:1, a.invalid/team/db:1",
        "a.invalid:5000/db:1, a.invalid_5000/db:1",
        "A.invalid/db:1, a.invalid/db:1",
        "[::1]:5000/db:1, ip__1ip_5000/db:1",
        "busybox:1, docker.io/library/busybox:1",
        "team/db:1, docker.io/team/db:1",
        "docker.io/busybox:1, docker.io/library/busybox:1",
        "index.docker.io/busybox:1, docker.io/library/busybox:1",
        "index.docker.io/team/db:1@DIGEST, docker.io/team/db:1@DIGEST"
    })
    void theRewritesLeadToWhereAnImageIsCopied(String written, String path) {
        String image = written.replace("DIGEST", DIGEST);
        String expected = "mirror.invalid:5000/all/" + path.replace("DIGEST", DIGEST);

        assertThat(registry.locate(ImageReference.parse(image))).hasToString(expected);
        assertThat(ImageRewrites.parse(String.join(",", registry.rewriteRules(List.of(image))), "test")
                        .rewrite(image))
                .isEqualTo(expected);
    }

    @Test
    void aMirrorRuleDoesNotRedirectTheCatalogItself() {
        var catalog = ImageReference.parse("mirror.invalid:5000/all/catalog:latest");

        assertThat(registry.mirrorRules(List.of("mirror.invalid:5000/bundle:1"), catalog, catalog))
                .contains(catalog.name() + "=" + catalog.name());
    }

    @ParameterizedTest
    @CsvSource({
        "a.invalid, true",
        "a.invalid/team/, true",
        "a.invalid/team/db, true",
        "a.invalid/team/db:1, true",
        "a.invalid/team/db@DIGEST, true",
        "a.invalid/team/db:2, false",
        "a.invalid/team/d, false",
        "a.inv, false"
    })
    void skipsByWholeSegments(String pattern, boolean skipped) {
        assertThat(ImageSelection.matches(pattern.replace("DIGEST", DIGEST), "a.invalid/team/db:1@" + DIGEST))
                .isEqualTo(skipped);
    }
}
