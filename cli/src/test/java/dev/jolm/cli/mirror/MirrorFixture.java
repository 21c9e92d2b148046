package dev.jolm.cli.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.CommandResult;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two real registries, each behind a proxy that records requests, and a catalog with one release in the first. */
abstract class MirrorFixture {
    static LocalRegistry outsideRegistry;
    static LocalRegistry insideRegistry;

    @TempDir
    Path folder;

    FaultInjectingRegistryProxy outside;
    FaultInjectingRegistryProxy inside;
    PublishedCatalog published;
    String mirror;
    Path archive;

    @BeforeAll
    static void startRegistries() {
        outsideRegistry = LocalRegistry.start();
        insideRegistry = LocalRegistry.start();
    }

    @AfterAll
    static void stopRegistries() {
        outsideRegistry.close();
        insideRegistry.close();
    }

    @BeforeEach
    void publish() {
        outside = FaultInjectingRegistryProxy.before(outsideRegistry);
        inside = FaultInjectingRegistryProxy.before(insideRegistry);
        published = new PublishedCatalog(outsideRegistry, outside.address()).release("web", "1.0.0");
        mirror = inside.address() + "/mirror";
        archive = folder.resolve("archive");
    }

    @AfterEach
    void stopProxies() {
        outside.close();
        inside.close();
    }

    /** With an empty cache, as on another machine. */
    Object[] command(String name, Object... arguments) {
        return Stream.of(
                        List.of(name.split(" ")),
                        List.of(arguments),
                        List.of("--cache-dir", folder.resolve("cache" + UUID.randomUUID())))
                .flatMap(List::stream)
                .toArray();
    }

    CommandResult mirror(int exit, Object... arguments) {
        return expect(exit, CommandResult.run(command("mirror", arguments)));
    }

    static CommandResult expect(int exit, CommandResult result) {
        assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(exit);
        return result;
    }

    String mirrored(String image) {
        return PublishedCatalog.at(mirror, image);
    }

    void assertCatalogUnpublished() {
        assertThat(PublishedCatalog.exists(mirrored(published.catalog()))).isFalse();
    }

    static List<String> requests(FaultInjectingRegistryProxy proxy, String pattern) {
        return proxy.calls().stream()
                .map(Object::toString)
                .filter(Pattern.compile(pattern).asPredicate())
                .toList();
    }

    static Path blobFile(Path archive, String digest) {
        return archive.resolve("blobs").resolve(digest.replace(':', '/'));
    }
}
