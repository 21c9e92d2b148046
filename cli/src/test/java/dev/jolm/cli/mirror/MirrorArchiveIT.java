package dev.jolm.cli.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MirrorArchiveIT extends MirrorFixture {

    @Test
    void theSecondTripCarriesOnlyWhatIsNew() throws IOException {
        Path second = folder.resolve("second");
        Path third = folder.resolve("third");
        String base = PublishedCatalog.digest(published.base);
        expect(0, JolmProcess.run(command("mirror", published.catalog(), "--to-archive", archive)));
        Path kept = Files.copy(archive.resolve("jolm-mirror.json"), folder.resolve("kept.json"));
        published.release("web", "2.0.0");
        mirror(0, published.catalog(), "--to-archive", second, "--since", kept);
        published.release("db", "1.0.0");
        mirror(0, published.catalog(), "--to-archive", third, "--since", second);
        outside.close();

        assertThat(blobFile(archive, base)).exists();
        assertThat(List.of(blobFile(second, base), blobFile(third, base))).noneMatch(Files::exists);
        assertThat(mirror(1, second, "--to", mirror).err()).contains("mirror the earlier archives first");
        assertCatalogUnpublished();

        mirror(0, archive, "--to", mirror);
        mirror(0, second, "--to", mirror);
        // The new package needs a layer from the first trip, and this registry ignores the request to mount it.
        inside.behave(call -> {
            if (call.path().contains("mount=")) {
                call.reply(405, Map.of(), "");
            } else {
                call.forward();
            }
        });
        CommandResult last = mirror(0, third, "--to", mirror);

        published.assertMirroredAt(mirror);
        PublishedCatalog.assertHolds(mirrored(published.catalog()), published.catalogImage());
        assertThat(last.out()).contains("--rewrite-image=" + outside.address() + "=");
        assertThat(mirror(2, archive, "--to", mirror).err()).contains("web.v2.0.0", "--yes");
    }

    @Test
    void isAStandardLayout() throws IOException {
        mirror(0, published.catalog(), "--to-archive", archive);

        assertThat(Json.parse(Files.readString(archive.resolve("oci-layout")))
                        .path("imageLayoutVersion")
                        .asText())
                .isEqualTo("1.0.0");
        assertThat(archive.toFile().list()).containsOnly("oci-layout", "index.json", "blobs", "jolm-mirror.json");
        JsonNode index = Json.parse(Files.readString(archive.resolve("index.json")));
        assertThat(index.findValuesAsText("org.opencontainers.image.ref.name"))
                .hasSize(4)
                .contains(published.catalog(), published.name("web-operand:1.0.0"));
        for (JsonNode entry : index.path("manifests")) {
            byte[] content =
                    Files.readAllBytes(blobFile(archive, entry.path("digest").asText()));
            assertThat(entry.path("digest").asText()).endsWith(Hashes.sha256(content));
            assertThat(entry.path("size").asInt()).isEqualTo(content.length);
            assertThat(entry.path("mediaType"))
                    .isEqualTo(Json.parse(new String(content, UTF_8)).path("mediaType"));
        }
    }

    @Test
    void remembersTheChoicesThatItWasWrittenWith() {
        String extra = published.tagged("extra:1", TestImage.of(Map.of(), PublishedCatalog.randomLayer(10)));
        published.release("db", "1.0.0");
        String skipped = published.name("web-operand");
        mirror(
                0,
                published.catalog(),
                "--to-archive",
                archive,
                "-p",
                "web",
                "--add-image",
                extra,
                "--skip-image",
                skipped);
        assertThat(mirror(2, published.catalog(), "--to-archive", archive, "-p", "db")
                        .err())
                .contains("web", "--yes");
        outside.close();

        JsonNode report = mirror(0, archive, "--to", mirror, "-o", "json").json();

        assertThat(report.path("images").findValuesAsText("status"))
                .containsExactlyInAnyOrder("copied", "copied", "copied", "skipped");
        assertThat(report.path("rebuilt").asBoolean()).isTrue();
        assertThat(report.at("/catalogSource/spec/image").asText()).isEqualTo(mirrored(published.catalog()));
        PublishedCatalog.assertHolds(mirrored(extra), published.images.get(extra));
    }

    @Test
    void resumesWithinALayerAfterItIsKilled() throws IOException {
        String base = PublishedCatalog.digest(published.base);
        Path partial = archive.resolve(".partial").resolve(base.replace(':', '-'));
        outside.behave(call -> {
            if (call.path().contains(base)) {
                call.trickle(100_000, Duration.ofHours(1));
            } else {
                call.forward();
            }
        });
        try (var jolm = JolmProcess.start(command("mirror", published.catalog(), "--to-archive", archive))) {
            jolm.awaitThat(() -> partial.toFile().length() > 0);
            mirror(2, published.catalog(), "--to-archive", archive).assertRefused("another command is writing");
            jolm.stop("KILL");
        }
        mirror(2, archive, "--to", mirror).assertRefused("did not finish");
        long arrived = Files.size(partial);
        outside.behave(FaultInjectingRegistryProxy.Behaviour.HONEST);
        outside.calls().clear();

        mirror(0, published.catalog(), "--to-archive", archive);

        assertThat(outside.calls())
                .filteredOn(call -> call.path().contains(base))
                .extracting(call -> call.header("Range"))
                .containsExactly("bytes=" + arrived + "-");
        mirror(0, archive, "--to", mirror);
        published.assertMirroredAt(mirror);
    }

    @Test
    void findsDamageAndRepairsIt() throws IOException {
        mirror(0, published.catalog(), "--to-archive", archive);
        Path manifest = blobFile(
                archive,
                published.images.get(published.name("web-operand:1.0.0")).digest());
        Path layer = blobFile(archive, PublishedCatalog.digest(published.base));
        byte[] content = Files.readAllBytes(layer);
        byte[] flipped = content.clone();
        flipped[content.length / 2] ^= 1;
        String mismatch = "does not match its digest";

        Files.write(layer, flipped);
        assertDamaged(Files.writeString(manifest, "{}"), mismatch);
        mirror(0, published.catalog(), "--to-archive", archive);
        assertThat(layer).hasBinaryContent(content);
        assertDamaged(Files.write(layer, flipped), mismatch);
        assertDamaged(Files.write(layer, Arrays.copyOf(content, 1000)), mismatch);
        assertDamaged(Files.write(layer, Arrays.copyOf(content, content.length + 1)), mismatch);
        Files.delete(layer);
        assertDamaged(layer, "is missing");
        assertDamaged(
                Files.createSymbolicLink(layer, Files.write(folder.resolve("elsewhere"), content)),
                "is not a regular file");

        mirror(0, published.catalog(), "--to-archive", archive);
        mirror(0, archive, "--to", mirror);
        published.assertMirroredAt(mirror);
    }

    @Test
    void takesFromTheIndexOnlyWhatTheCatalogNeeds() throws IOException {
        mirror(0, published.catalog(), "--to-archive", archive);
        Path index = archive.resolve("index.json");
        String original = Files.readString(index);
        String operand = published.name("web-operand:1.0.0");

        Files.writeString(index, original.replace(operand, inside.address() + "/production/app:latest"));
        assertThat(mirror(1, archive, "--to", mirror).err()).contains("cannot mirror " + operand, "not in the archive");
        assertThat(requests(inside, "production")).isEmpty();

        Files.writeString(index, original.replace(published.images.get(operand).digest(), "sha256:../../index.json"));
        assertThat(mirror(1, archive, "--to", mirror).err()).contains("has an invalid digest");

        Files.writeString(index, original.substring(0, 100));
        mirror(2, archive, "--to", mirror).assertRefused("index.json is not valid JSON");
        assertCatalogUnpublished();
    }

    @Test
    void leavesOtherDirectoriesAlone() throws IOException {
        Path notes = Files.writeString(Files.createDirectory(archive).resolve("notes.txt"), "mine");
        Path packed = Files.writeString(folder.resolve("archive.tar"), "");

        mirror(2, published.catalog(), "--to-archive", archive).assertRefused("is not an archive");
        mirror(2, packed, "--to", mirror).assertRefused("unpack it");

        assertThat(archive.toFile().list()).containsExactly(notes.toFile().getName());
    }

    private void assertDamaged(Path file, String cause) {
        assertThat(mirror(1, archive, "--to", mirror).err()).contains("the archive is damaged: " + file + " " + cause);
        assertCatalogUnpublished();
    }
}
