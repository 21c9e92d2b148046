package dev.jolm.cli.input;

import static dev.jolm.cli.input.LimitsFixture.packageOf;
import static dev.jolm.cli.input.LimitsFixture.property;
import static dev.jolm.cli.input.LimitsFixture.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A manager with a heap of 256 MiB, which leaves 89 MiB for content and 83 MiB for one parse. */
class MemoryBudgetIT {
    private static LimitsFixture fixture;

    @BeforeAll
    static void start(@TempDir Path cache) throws IOException {
        fixture = new LimitsFixture("256m", cache);
    }

    @AfterAll
    static void stop() throws IOException {
        fixture.close();
    }

    @Test
    void whatCannotBeParsedInThisHeapIsRefusedWithItsRemedy() throws IOException {
        List<String> catalogs = List.of(
                "name: " + "x".repeat(11 << 20),
                ("- " + "€".repeat(3 << 20) + "\n").repeat(10),
                times(240_000, n -> "- k" + n + ": v\n"),
                fixture.withFiles(24, "kind: ConfigMap\ndata:\n" + times(10_000, n -> "- k" + n + ": v\n")));
        List<String> images = IntStream.range(0, catalogs.size())
                .mapToObj(n -> fixture.push("refused" + n, catalogs.get(n)))
                .toList();
        List<ObjectKey> offenders = IntStream.range(0, images.size())
                .mapToObj(n -> fixture.subscribe("refused" + n, images.get(n)))
                .toList();

        for (ObjectKey offender : offenders) {
            fixture.awaitReadiness(
                    offender,
                    "False",
                    "for one document or bundle; reduce its size, or raise the manager's memory limit");
        }
        fixture.awaitStatus(offenders.get(0), "InsufficientMemory");
        fixture.assertAnotherTenantInstalls("beside-refused");
    }

    @Test
    void aCatalogGivesWayToGlobalAndSmallerOnesAndReturnsByItself() throws IOException {
        String large = fixture.push("70", catalogOf(70));
        String medium = fixture.push("40", catalogOf(40));
        fixture.createNamespace("greedy");
        fixture.createNamespace("modest");
        ObjectKey greedy = fixture.addCatalog("greedy", "c", large);
        fixture.awaitStatus(greedy, "READY");

        ObjectKey modest = fixture.addCatalog("modest", "c", medium);
        fixture.awaitStatus(modest, "READY");
        fixture.awaitStatus(greedy, "TRANSIENT_FAILURE", "InsufficientMemory", "namespace greedy's share");

        ObjectKey global = fixture.addCatalog("default", "c", large);
        fixture.awaitStatus(global, "READY");
        fixture.awaitStatus(modest, "InsufficientMemory");
        fixture.assertAnotherTenantInstalls("beside-evicted");

        delete(modest);
        delete(global);
        fixture.awaitStatus(greedy, "READY");
        assertThat(fixture.statusOf(greedy)).doesNotContain("InsufficientMemory");
        delete(greedy);
    }

    @Test
    void aBundleWaitsForMemoryWithoutFailingItsInstall() throws IOException {
        ObjectKey global = fixture.addCatalog("default", "full", fixture.push("85", catalogOf(85)));
        fixture.awaitStatus(global, "READY");
        String notes = times(8, n -> "  k" + n + ": " + "x".repeat(100_000) + "\n");
        ObjectKey subscription = fixture.subscribe(
                "waiting",
                fixture.push(
                        "notes",
                        fixture.withFiles(
                                8,
                                n -> "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: notes" + n + "}\ndata:\n"
                                        + notes)));
        fixture.awaitReadiness(subscription, "False", "bundle app.v1 is waiting for memory");
        assertThat(fixture.sandbox
                        .kube()
                        .get(Subscription.TYPE, subscription)
                        .orElseThrow()
                        .json()
                        .toString())
                .doesNotContain("BundleUnpackFailed");

        delete(global);

        fixture.awaitReadiness(subscription, "True", "app.v1 is running");
    }

    @Test
    void aCatalogThatWaitsSaysSoUntilItLoads() {
        String slow = fixture.push("slow", ("---\nschema: notes\nitems:\n" + "- a\n".repeat(20_000)).repeat(1000));
        fixture.createNamespace("busy");
        List<ObjectKey> sources =
                List.of(fixture.addCatalog("busy", "one", slow), fixture.addCatalog("busy", "two", slow));

        fixture.manager.awaitThat(
                () -> sources.stream().map(fixture::statusOf).anyMatch(status -> status.contains("WaitingForMemory")));

        sources.forEach(MemoryBudgetIT::delete);
        ObjectKey next = fixture.addCatalog("busy", "one", fixture.soundCatalog);
        fixture.awaitStatus(next, "READY");
        assertThat(fixture.statusOf(next)).doesNotContain("WaitingForMemory");
    }

    @Test
    void anOutOfMemoryErrorEndsTheProcess(@TempDir Path cache) throws IOException {
        try (JolmProcess starved = fixture.startManager("-Xms6m -Xmn2m -Xmx6m", cache)) {
            CommandResult ended = starved.finish();

            assertThat(ended.exit()).isEqualTo(3);
            assertThat(ended.err().strip().lines())
                    .last()
                    .asString()
                    .startsWith("Terminating due to java.lang.OutOfMemoryError");
        }
    }

    private static void delete(ObjectKey catalog) {
        fixture.sandbox.kube().delete(CatalogSource.TYPE, catalog);
    }

    /** Each release has a different property of 1 MiB, which stays in memory. */
    private static String catalogOf(int mebibytes) {
        return packageOf(
                "large", fixture.soundBundle, mebibytes, n -> property("notes", "'" + n + "x".repeat(1 << 20) + "'"));
    }
}
