package dev.jolm.client.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretRedactorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hunter22                          | login hunter22 failed   | login REDACTED failed
            hunter22                          | basic aHVudGVyMjI=      | basic REDACTED
            say "hi" now                      | {"m":"say \\"hi\\" now"} | {"m":"REDACTED"}
            {"auths":{"r":{"auth":"dTpwd2Q="}}} | sent dTpwd2Q=         | sent REDACTED
            password = 'hunter22'             | hunter22hunter22!       | REDACTED!
            pw1                               | login pw1, not pw12     | login REDACTED, not pw12
            a-b                               | a-b a-bc ca-b           | REDACTED a-bc ca-b
            host=db password=hunter22         | wrong: hunter22         | wrong: REDACTED
            postgres://u:hunter22@db          | wrong: hunter22         | wrong: REDACTED
            unused                            | via http://u:p@ss@proxy | via http://REDACTED@proxy
            unused                            | via http://u:p@proxy:80 | via http://REDACTED@proxy:80
            """)
    void hidesASecretsValuesInText(String value, String text, String redacted) {
        var redactor = new SecretRedactor();
        ObjectNode secret = Json.object();
        secret.putObject("data").put("key", Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
        redactor.learn(new KubeObject(secret));

        assertThat(redactor.redact(text)).isEqualTo(redacted);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{patch: [{op: add, value: {name: KEY, value: hunter22}}]}]",
                "[{patch: '[{op: add, value: hunter22}]'}]",
                "[{patch: [{op: add, value: [hunter22]}]}]",
                "[{patch: {env: [{value: hunter22]"
            })
    void hidesAPatchsValuesInMessagesButLeavesNames(String patches) {
        var redactor = new SecretRedactor();
        ObjectNode subscription = Yaml.object("spec: {config: {env: [{name: A, value: from-config}]}}");
        subscription.withObject("/metadata/annotations").put("jolm.dev/patches", patches);
        redactor.learnSettings(new KubeObject(subscription));

        assertThat(redactor.redact(
                        Yaml.object("{name: hunter22, message: 'no container \"hunter22\" in from-config'}")))
                .isEqualTo(Yaml.object("{name: hunter22, message: 'no container \"REDACTED\" in REDACTED'}"));
    }

    @Test
    void blanksTheFieldsWherePeoplePutCredentials() {
        JsonNode redacted = new SecretRedactor().redact(Yaml.object("""
                metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: pw}, managedFields: [pw]}
                spec: {config: {env: [{name: A, value: pw}, {name: RELATED_IMAGE_B, value: image}]}}
                status: {plan: [{resource: {kind: Secret, manifest: pw}}]}
                """));

        assertThat(redacted.toString()).doesNotContain("pw").contains("image", "Secret");
    }
}
