package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read a published catalog, change it, and sign the result. */
class ResignCatalogIT {
    private static final Path GUESTBOOK = JolmProcess.ROOT.resolve("examples/catalog/guestbook");
    private static final Path NOTEBOOK = GUESTBOOK.resolveSibling("notebook");

    @AutoClose
    static final LocalRegistry REGISTRY = LocalRegistry.start();

    @TempDir
    Path temp;

    private String signed;

    @BeforeEach
    void createKey() throws IOException, GeneralSecurityException {
        signed = "--sign-key=" + key("ours");
    }

    @Test
    void aCatalogThatSomeoneElseReplacedIsNotSigned() throws IOException, GeneralSecurityException {
        String catalog = REGISTRY.address() + "/replaced:latest";
        succeeds("catalog", "push", catalog, GUESTBOOK, catalog, signed);
        String planted = succeeds(
                        "catalog", "push", catalog, NOTEBOOK, catalog, "--sign-key", key("theirs"), policy("ours"))
                .out()
                .strip();

        for (List<Object> command : List.of(
                List.<Object>of("catalog", "deprecate", catalog, "guestbook", "-m", "Old", signed),
                List.<Object>of("catalog", "deprecate", catalog, "guestbook", "-m", "Old", signed, policy("ours")),
                List.<Object>of("catalog", "push", catalog, GUESTBOOK, catalog, "--yes", signed),
                List.<Object>of("catalog", "push", catalog, GUESTBOOK, catalog, "--yes", signed, policy("ours")),
                List.<Object>of("catalog", "push", catalog, catalog, "-p", "notebook", "--yes", signed))) {
            CommandResult result = jolm(command.toArray());
            assertThat(result.exit()).as(command + result.err()).isEqualTo(1);
            assertThat(result.err()).contains("from other keys", "jolm sign");
        }

        assertThat(succeeds("sign", "--key", temp.resolve("ours.key"), catalog)
                        .out()
                        .strip())
                .isEqualTo(planted);
        succeeds("catalog", "deprecate", catalog, "guestbook", "-m", "Old", signed);
        succeeds("verify", "--key", temp.resolve("ours.pub"), catalog);
    }

    @Test
    void changingASignedCatalogWithoutAKeyWarns() {
        String catalog = REGISTRY.address() + "/forgotten:latest";
        succeeds("catalog", "push", GUESTBOOK, catalog, signed);

        assertThat(succeeds("catalog", "deprecate", catalog, "guestbook", "-m", "Old")
                        .err())
                .contains("--sign-key");
        assertThat(succeeds("catalog", "push", catalog, NOTEBOOK, catalog).err())
                .doesNotContain("--sign-key");
    }

    /** Unencrypted, so that it needs no password. */
    private Path key(String name) throws IOException, GeneralSecurityException {
        KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        String pem = "-----BEGIN PRIVATE KEY-----\n"
                + Base64.getEncoder().encodeToString(pair.getPrivate().getEncoded()) + "\n-----END PRIVATE KEY-----\n";
        Files.writeString(
                temp.resolve(name + ".pub"),
                SigningKey.parse(pem, () -> "").publicKey().pem());
        return Files.writeString(temp.resolve(name + ".key"), pem);
    }

    private String policy(String key) throws IOException {
        return "--signature-policy="
                + Files.writeString(
                        temp.resolve("policy.yaml"),
                        "registries: [{prefix: '%s', keys: [%s.pub]}]".formatted(REGISTRY.address(), key));
    }

    private CommandResult succeeds(Object... args) {
        CommandResult result = jolm(args);
        assertThat(result.exit()).as(result.err()).isZero();
        return result;
    }

    private CommandResult jolm(Object... args) {
        return CommandResult.run(Stream.concat(Stream.of(args), Stream.of("--cache-dir", temp.resolve("cache")))
                .toArray());
    }
}
