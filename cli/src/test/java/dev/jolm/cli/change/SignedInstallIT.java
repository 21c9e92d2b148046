package dev.jolm.cli.change;

import static dev.jolm.cli.CommandResult.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.cli.change.Bundles.Draft;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a new key to an install that is verified. The policy is the whole manager's, so it has a sandbox of its own. */
class SignedInstallIT {
    private static final Path GUESTBOOK = JolmProcess.ROOT.resolve("examples/catalog/guestbook");
    private static final Map<String, String> PASSWORD = Map.of("COSIGN_PASSWORD", "sesame");

    @TempDir
    Path temp;

    @Test
    void aSignedReleaseInstallsAndATamperedOneIsRefusedWithItsCause() throws IOException {
        try (LocalRegistry registry = LocalRegistry.start()) {
            String key = temp.resolve("cosign.key").toString();
            String bundles = registry.address() + "/team/guestbook:";
            String catalog = registry.address() + "/team/catalog:latest";
            launch("generate-key-pair", "--output-key-prefix", temp.resolve("cosign"));
            assertThat(Files.getPosixFilePermissions(Path.of(key)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            run("generate-key-pair", "--output-key-prefix", temp.resolve("cosign"))
                    .assertRefused("already exists");
            String policy = "--signature-policy="
                    + Files.writeString(
                            temp.resolve("policy.yaml"),
                            "registries: [{prefix: '" + registry.address() + "/team', keys: [cosign.pub]}]");
            String cache = "--cache-dir=" + temp.resolve("cache");

            String first =
                    launch("bundle", "push", GUESTBOOK.resolve("1.0.0"), bundles + "1.0.0", "--sign-key", key, cache);
            String unsigned = run("bundle", "push", GUESTBOOK.resolve("1.1.0"), bundles + "1.1.0", cache)
                    .out()
                    .strip();
            launch(
                    "catalog",
                    "push",
                    GUESTBOOK,
                    catalog,
                    "--image-template",
                    bundles + "{version}",
                    "--sign-key",
                    key,
                    cache);

            CommandResult verified = run("verify", policy, cache, bundles + "1.1.0", bundles + "1.0.0");
            assertThat(verified.exit()).isEqualTo(1);
            assertThat(verified.out()).startsWith(first + " is signed by key ");
            assertThat(verified.err()).contains(bundles + "1.1.0", "has no signature");
            assertThat(run("catalog", "validate", policy, cache, catalog).err())
                    .contains("Verified: " + registry.address() + "/team/catalog@");
            assertThat(SandboxProcess.expect(1, run("catalog", "validate", policy, cache, unsigned))
                            .err())
                    .contains("has no signature");

            try (var box = new SandboxProcess(
                    temp.resolve("box"), List.of(policy, cache, "--catalog=" + GUESTBOOK.resolveSibling("notebook")))) {
                box.apply("""
                        apiVersion: operators.coreos.com/v1alpha1
                        kind: CatalogSource
                        metadata: {name: signed, namespace: olm}
                        spec: {sourceType: grpc, image: "%s"}
                        """.formatted(catalog));
                box.awaitThat(() -> box.run("show guestbook").exit() == 0);
                assertThat(box.ok("install guestbook -n team --version 1.0.0 --dry-run")
                                .out())
                        .contains(
                                "Signatures: verified for 1 of",
                                first + " is signed by key",
                                "allows its catalog unsigned");
                box.ok("install guestbook -n team --version 1.0.0");
                box.awaitThat(() -> box.ok("show guestbook -n team").out().contains(first + " is signed by key"));

                CommandResult refused = SandboxProcess.expect(1, box.run("upgrade guestbook -n team --unpin --yes"));
                assertThat(refused.out() + refused.err()).contains("has no signature");
                box.annotate("team", "guestbook", "jolm.dev/version: null");
                box.awaitThat(() -> box.run("why guestbook -n team").out().contains("has no signature"));

                assertThat(launch("sign", "--key", key, bundles + "1.1.0", cache))
                        .isEqualTo(unsigned);
                box.awaitThat(() -> box.ok("show guestbook -n team").out().contains(unsigned + " is signed by key"));

                Path folder = Files.createDirectory(temp.resolve("local"));
                new Draft("local", 1).write(folder);
                String local = "install " + folder + " -n local --registry " + registry.address() + "/team " + cache;
                CommandResult withoutKey = box.run(local);
                assertThat(withoutKey.exit()).isNotZero();
                assertThat(withoutKey.err()).contains("has no signature", "--sign-key");
                Object[] withKey = (local + " --sign-key " + key + " --kubeconfig " + box.kubeconfig()).split(" ");
                launch(withKey);
                launch(withKey);
                box.awaitThat(() -> box.ok("show local -n local").out().contains("is signed by key"));
                assertThat(box.names(CatalogSource.TYPE, "local")).hasSize(1);

                registry.push("team/catalog:latest", TestImage.catalog("{schema: planted}"));
                box.kube.patch(
                        CatalogSource.TYPE,
                        new ObjectKey("olm", "signed"),
                        Yaml.object("metadata: {annotations: {poll: now}}"));
                box.awaitThat(() -> box.run("why guestbook -n team")
                        .out()
                        .contains("cannot pull " + registry.address() + "/team/catalog@"));
                CommandResult upToDate = box.ok("upgrade guestbook -n team --dry-run");
                assertThat(upToDate.out() + upToDate.err()).contains("olm/signed gets no updates");
            }
        }
    }

    @Test
    void aBadKeyOrPolicyStopsACommandBeforeItDoesAnything() throws IOException {
        SigningKey key = SigningKey.generate();
        Path privateKey = Files.writeString(temp.resolve("a.key"), key.encryptedPem("another"));
        Path publicKey =
                Files.writeString(temp.resolve("a.pub"), key.publicKey().pem());
        String image = "registry.invalid/app:1";

        JolmProcess.runWith(PASSWORD, "sign", "--key", privateKey, image).assertRefused("does not decrypt the key");
        run("sign", "--key", publicKey, image).assertRefused("this is a public key");
        run("verify", "--key", privateKey, image).assertRefused("this is a private key");
        run("verify", image).assertRefused("--key or --signature-policy");
        run("run", "--signature-policy", publicKey, "--kubeconfig", temp.resolve("none"))
                .assertRefused("a.pub");
        run("catalog", "validate", GUESTBOOK, "--signature-policy", temp.resolve("none"))
                .assertRefused("cannot be read");
    }

    private static String launch(Object... args) throws IOException {
        return SandboxProcess.expect(0, JolmProcess.runWith(PASSWORD, args))
                .out()
                .strip();
    }
}
