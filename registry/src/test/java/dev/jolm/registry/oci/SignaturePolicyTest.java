package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.net.tls.Pem;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.registry.signature.VerificationKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignaturePolicyTest {
    static final VerificationKey KEY = SigningKey.generate().publicKey();

    @TempDir
    Path directory;

    @BeforeEach
    void writeKey() throws IOException {
        Files.writeString(directory.resolve("a.pub"), KEY.pem());
        Files.writeString(directory.resolve("cut.pub"), KEY.pem() + KEY.pem().substring(0, 60));
        Files.writeString(directory.resolve("a.key"), Pem.block("ENCRYPTED SIGSTORE PRIVATE KEY", new byte[9]));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            r.example/team,         r.example/team/app,                true
            r.example/team/,        r.example/team,                    true
            r.example/team,         r.example/team-b/app,              false
            r.example,              r.example.net/app,                 false
            r.example,              R.Example/app,                     true
            r.example,              r.example:443/app,                 true
            r.example:443,          r.example:80/app,                  true
            r.example:5000,         r.example:05000/app,               true
            r.example,              r.example:5000/app,                false
            docker.io/library,      nginx,                             true
            docker.io/library,      index.docker.io:443/nginx,         true
            docker.io/nginx,        nginx:1,                           true
            docker.io/nginx,        library/nginx-b,                   false
            index.docker.io/team,   team/app,                          true
            docker.io/team,         registry.hub.docker.com/team/app,  true
            """)
    void noSpellingOfANameAvoidsItsRule(String prefix, String image, boolean covered) throws IOException {
        SignaturePolicy policy = read("{registries: [{prefix: '" + prefix + "', keys: [a.pub]}], allowUnlisted: true}");

        assertThat(keys(policy, image).orElseThrow()).hasSize(covered ? 1 : 0);
    }

    @Test
    void theLongestPrefixDecidesAndTheRestIsRejected() throws IOException {
        SignaturePolicy policy = read("""
                registries:
                  - {prefix: r.example/dev/release, keys: [a.pub]}
                  - {prefix: r.example, keys: [a.pub]}
                  - {prefix: r.example/dev, allowUnsigned: true}
                unsignedCatalogs: [olm/local, dev/*]
                """);

        assertThat(keys(policy, "r.example/dev/app").orElseThrow()).isEmpty();
        assertThat(keys(policy, "r.example/dev/release/app").orElseThrow()).hasSize(1);
        assertThat(keys(policy, "other.example/app")).isEmpty();
        assertThat(keys(policy, "other.example/app", RegistryMirror.parse("other.example=r.example/all"))
                        .orElseThrow())
                .hasSize(1);
        assertThat(Stream.of("olm/local", "olm/other", "dev/any", "team/local")
                        .map(ObjectKey::parse)
                        .filter(policy::allowsUnsigned))
                .extracting(ObjectKey::toString)
                .containsExactly("olm/local", "dev/any");
    }

    @Test
    void aWrittenPolicyContainsItsKeys() throws IOException {
        SignaturePolicy policy = read(
                "{registries: [{prefix: a.example, keys: [a.pub]}, {prefix: b.example, allowUnsigned: true}], unsignedCatalogs: [a/b], allowUnlisted: true}");

        assertThat(SignaturePolicyFile.parse(SignaturePolicyFile.write(policy), "it"))
                .isEqualTo(policy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                    | one YAML document
            {allowUnlisted: true}                                                 | registries is missing
            {registry: []}                                                        | is not a known field
            {registries: [{prefix: a.example}]}                                   | has no keys
            {registries: [{prefix: a.example, key: a.pub}]}                       | is not a known field
            {registries: [{prefix: a.example, keys: a.pub}]}                      | must be a list
            {registries: [{prefix: a.example, keys: [a.pub], allowUnsigned: true}]} | set either
            {registries: [{prefix: a.example, allowUnsigned: "false"}]}           | true or false
            {registries: [{prefix: "*.example", keys: [a.pub]}]}                  | not an image prefix
            {registries: [{prefix: "a.example/app:1", keys: [a.pub]}]}            | not an image prefix
            {registries: [{prefix: team, keys: [a.pub]}]}                         | not an image prefix
            {registries: [{prefix: a.example, keys: [none.pub]}]}                 | none.pub: it cannot be read
            {registries: [{prefix: a.example, keys: [a.key]}]}                    | this is a private key
            {registries: [{prefix: a.example, keys: [cut.pub]}]}                  | damaged or incomplete
            {registries: [{prefix: a.example, keys: [a.pub], prefix: b.example}]} | a field is set twice
            {registries: [{prefix: a.example, keys: [a.pub]}, {prefix: "A.example:443", allowUnsigned: true}]} | repeats a.example
            {registries: [{prefix: a.example, keys: [a.pub]}], unsignedCatalogs: [local]} | NAMESPACE/NAME
            """)
    void aDoubtfulPolicyIsAnError(String text, String problem) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("policy.yaml", problem);
    }

    private SignaturePolicy read(String text) throws IOException {
        return SignaturePolicyFile.read(Files.writeString(directory.resolve("policy.yaml"), text));
    }

    private static Optional<List<VerificationKey>> keys(
            SignaturePolicy policy, String image, RegistryMirror... mirrors) {
        return policy.ruleFor(ImageReference.parse(image), List.of(mirrors)).map(SignaturePolicy.Rule::keys);
    }
}
