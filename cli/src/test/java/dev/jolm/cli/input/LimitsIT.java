package dev.jolm.cli.input;

import static dev.jolm.cli.input.LimitsFixture.packageOf;
import static dev.jolm.cli.input.LimitsFixture.property;
import static dev.jolm.cli.input.LimitsFixture.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A manager with the default memory limit meets input near and past each limit, while another tenant installs. */
class LimitsIT {
    private static LimitsFixture fixture;

    record Excess(String name, String refusal, Supplier<String> catalog) {
        @Override
        public String toString() {
            return name;
        }
    }

    @BeforeAll
    static void start(@TempDir Path cache) throws IOException {
        // 60% of 1Gi.
        fixture = new LimitsFixture("614m", cache);
    }

    @AfterAll
    static void stop() throws IOException {
        fixture.close();
    }

    static Stream<Excess> excesses() {
        String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "x >= 0" + ")".repeat(9);
        return Stream.of(
                new Excess("value", "at most 12 MiB", () -> "name: " + "x".repeat(13 << 20)),
                new Excess("document", "at most 32 MiB", () -> ("- " + "é".repeat(1 << 20) + "\n").repeat(33)),
                new Excess("values", "at most 500000 values", () -> times(300_000, n -> "- k" + n + ": v\n")),
                new Excess("nesting", "nested more than 250 deep", () -> "[".repeat(100_000)),
                new Excess(
                        "aliases",
                        "aliases expand to more than",
                        () -> "a0: &a0 [x, x]\n" + times(40, n -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(n, n - 1))),
                new Excess(
                        "catalog",
                        "limited to 96 MiB",
                        () -> times(1100, n -> packageOf("p" + n, fixture.soundBundle, 100, release -> ""))),
                new Excess(
                        "bundle",
                        "a bundle may contain at most",
                        () -> fixture.withFiles(
                                30, "kind: ConfigMap\ndata:\n" + times(10_000, n -> "- k" + n + ": v\n"))),
                new Excess(
                        "layer", "more than the limit of 128 MiB", () -> fixture.withFiles(13, "\n".repeat(10 << 20))),
                new Excess(
                        "cel",
                        "is too expensive",
                        () -> packageOf(
                                        "app",
                                        fixture.soundBundle,
                                        1,
                                        release -> property("olm.constraint", "{'cel': {'rule': '" + loops + "'}}"))
                                + packageOf("other", fixture.soundBundle, 1, release -> "")),
                new Excess("solver", "too complex", LimitsIT::twelvePigeonsInElevenHoles));
    }

    @ParameterizedTest
    @MethodSource("excesses")
    void isRefusedAndOtherTenantsGoOn(Excess excess) throws IOException {
        ObjectKey offender = fixture.subscribe(excess.name, fixture.push(excess.name, excess.catalog.get()));

        fixture.assertAnotherTenantInstalls("beside-" + excess.name);
        fixture.awaitReadiness(offender, "False", excess.refusal);
        assertThat(fixture.manager.err()).doesNotContain("ERROR");
    }

    @Test
    void sixteenDocumentsOf13MiBAllLoadAndOtherTenantsGoOn() throws IOException {
        List<String> images = List.of(
                fixture.push("long", "schema: notes\na: " + "x".repeat(11 << 20) + "\nb: " + "x".repeat(2 << 20)),
                fixture.push(
                        "many", "schema: notes\n" + times(400_000, n -> "key%010d: value-%013d\n".formatted(n, n))));
        fixture.createNamespace("large");
        List<ObjectKey> sources = IntStream.range(0, 16)
                .mapToObj(n -> fixture.addCatalog("large", "c" + n, images.get(n % 2)))
                .toList();

        fixture.assertAnotherTenantInstalls("beside-large");
        sources.forEach(source -> fixture.awaitStatus(source, "READY"));
        assertThat(fixture.manager.err()).doesNotContain("ERROR");
    }

    private static String twelvePigeonsInElevenHoles() {
        String needs = times(
                12, n -> property("olm.package.required", "{'packageName': 'p" + n + "', 'versionRange': '>0.0.0'}"));
        IntFunction<String> hole =
                n -> property("olm.gvk", "{'group': 'example.com', 'version': 'v1', 'kind': 'Hole" + n + "'}");
        return packageOf("app", fixture.soundBundle, 1, release -> needs)
                + times(12, n -> packageOf("p" + n, fixture.soundBundle, 11, hole));
    }
}
