package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.jolm.api.Json;
import dev.jolm.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResolveCommandTest {
    @TempDir
    Path catalog;

    /** Package {@code app} needs {@code db} from 2.0.0 on and a new Kubernetes at 3.0.0; {@code lone} needs what nobody has. */
    @BeforeEach
    void writeCatalog() throws IOException {
        String needsDb = ", {type: olm.package.required, value: {packageName: db, versionRange: '>=1.0.0'}}";
        String needsKube =
                ", {type: olm.csv.metadata, value: {minKubeVersion: 1.33.0, installModes: [{type: AllNamespaces, supported: true}]}}";
        String needsApi = ", {type: olm.gvk.required, value: {group: example.com, version: v1, kind: Gone}}";
        Files.writeString(
                catalog.resolve("catalog.yaml"),
                channel(
                                "app",
                                "{name: app.v1.0.0, replaces: app.v0.9.0}, {name: app.v2.0.0, replaces: app.v1.0.0}, {name: app.v3.0.0, replaces: app.v2.0.0}")
                        + bundle("app", "1.0.0", "")
                        + bundle("app", "2.0.0", needsDb)
                        + bundle("app", "3.0.0", needsDb + needsKube)
                        + channel("db", "{name: db.v1.0.0}")
                        + bundle("db", "1.0.0", "")
                        + channel("lone", "{name: lone.v1.0.0}")
                        + bundle("lone", "1.0.0", needsApi));
    }

    private static String channel(String name, String entries) {
        return """
                ---
                {schema: olm.package, name: %1$s, defaultChannel: stable}
                ---
                {schema: olm.channel, package: %1$s, name: stable, entries: [%2$s]}
                """.formatted(name, entries);
    }

    private static String bundle(String name, String version, String properties) {
        return """
                ---
                schema: olm.bundle
                package: %1$s
                name: %1$s.v%2$s
                image: example.com/%1$s:%2$s
                properties: [{type: olm.package, value: {packageName: %1$s, version: %2$s}}%3$s]
                """.formatted(name, version, properties);
    }

    private static List<String> releases(CommandResult result) {
        return Json.items(result.json().path("steps"))
                .map(step ->
                        step.path("round").asText() + " " + step.path("release").asText())
                .toList();
    }

    @Test
    void showsWhatWouldBeInstalledDependenciesFirst() {
        CommandResult result = CommandResult.run("resolve", catalog, "app");
        assertThat(result.out().lines())
                .containsExactly(
                        "ROUND   PACKAGE   RELEASE      VERSION   CHANNEL   WHY",
                        "1       db        db.v1.0.0    1.0.0     stable    dependency",
                        "1       app       app.v3.0.0   3.0.0     stable    requested");
        assertThat(result.exit()).isZero();
    }

    @Test
    void saysWhatIsHeldBackAndWhatItCouldNotCheck() {
        CommandResult result = CommandResult.run("resolve", catalog, "app", "--kube-version", "v1.30");
        assertThat(result.out()).contains("app.v2.0.0").doesNotContain("app.v3.0.0");
        assertThat(result.err())
                .containsOnlyOnce("note: app: app.v3.0.0 is held back")
                .contains("Kubernetes 1.33.0", "does not include the minKubeVersion and install modes of app.v2.0.0");
        assertThat(CommandResult.run("resolve", catalog, "app", "--install-mode", "ownnamespace")
                        .err())
                .contains("supports only install mode AllNamespaces");
    }

    @Test
    void followsTheUpgradePathAlsoFromAReleaseThatTheCatalogDropped() {
        assertThat(releases(CommandResult.run("resolve", catalog, "app", "--from", "app.v1.0.0", "-o", "json")))
                .containsExactly("1 db.v1.0.0", "1 app.v2.0.0", "2 app.v3.0.0");
        CommandResult dropped = CommandResult.run("resolve", catalog, "app", "--from", "0.9", "-o", "json");
        assertThat(releases(dropped)).startsWith("1 app.v1.0.0").endsWith("3 app.v3.0.0");
        assertThat(dropped.json().at("/notes/0/reason").asText()).isEqualTo("ReleaseNotInCatalog");

        CommandResult stranded = CommandResult.run("resolve", catalog, "app", "--from", "0.5.0");
        assertThat(stranded.out()).contains("There is no upgrade from 0.5.0.");
        assertThat(stranded.err()).contains("cannot be reached from app.v0.5.0");
    }

    @Test
    void explainsAFailureAndExitsWithOne() {
        CommandResult result = CommandResult.run("resolve", catalog, "lone");
        assertThat(result.err()).contains("error: lone: lone.v1.0.0 requires API Gone.v1.example.com");
        assertThat(result.exit()).isEqualTo(1);

        CommandResult json = CommandResult.run("resolve", catalog, "db", "lone", "-o", "json");
        assertThat(json.json().path("resolved")).isEqualTo(BooleanNode.FALSE);
        assertThat(json.json().at("/failures/0/package").asText()).isEqualTo("lone");
        assertThat(releases(json)).containsExactly("1 db.v1.0.0");
    }

    @Test
    void resolvesEveryPackageOnItsOwn() throws IOException {
        Files.writeString(catalog.resolve("broken.yaml"), channel("hollow", "{name: hollow.v1.0.0}"));
        CommandResult result = CommandResult.run("resolve", catalog, "--all");
        assertThat(result.out().lines())
                .containsExactly(
                        "PACKAGE   RESULT   RELEASE      DEPENDENCIES",
                        "app       ok       app.v3.0.0   db.v1.0.0",
                        "db        ok       db.v1.0.0",
                        "hollow    failed",
                        "lone      failed");
        assertThat(result.err()).contains("error: hollow: ", "error: lone: ", "2 of 4 packages resolve.");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void refusesWhatCannotBeMeant() {
        CommandResult.run("resolve", catalog).assertRefused("PACKAGE", "--all");
        CommandResult.run("resolve", catalog, "app", "--all").assertRefused("--all");
        CommandResult.run("resolve", catalog, "app", "db", "--from", "1.0.0").assertRefused("--from");
        CommandResult.run("resolve", catalog, "app", "--from", "newest")
                .assertRefused("\"newest\" is neither a version nor a release");
        CommandResult.run("resolve", catalog, "app", "--kube-version", "new")
                .assertRefused("--kube-version \"new\" is not a version");
        CommandResult.run("resolve", catalog, "apq").assertRefused("no package apq", "app");
    }
}
