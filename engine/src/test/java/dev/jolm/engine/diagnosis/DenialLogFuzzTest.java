package dev.jolm.engine.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.testkit.Fuzzer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DenialLogFuzzTest {
    private static final String SENTENCE =
            "secrets \"db\" is forbidden: User \"system:serviceaccount:team:app\" cannot get resource \"secrets\" in API group \"\" in the namespace \"team\"";

    @Test
    void whateverALogHoldsOnlyWellFormedDenialsOfItsOwnAccountComeOut() {
        var pod = new KubeObject(Yaml.object("{metadata: {namespace: team}, spec: {serviceAccountName: app}}"));
        List<String> samples = List.of(
                SENTENCE,
                "{\"error\": \"Failed to watch: "
                        + SENTENCE.replace("\"", "\\\"").replace("get", "list") + "\"}",
                "Failure executing: GET at: https://api.invalid/apis/apps/v1/namespaces/team/deployments?watch=true. Message: Forbidden");
        List<DeniedRequest> found = new ArrayList<>();

        new Fuzzer(4000, InputException.class)
                .text(
                        samples,
                        log -> found.addAll(DeniedRequestParser.read(log, pod).keySet()));

        assertThat(found).hasSizeGreaterThan(100).allSatisfy(denial -> {
            assertThat(denial.account()).isEqualTo(new ObjectKey("team", "app"));
            assertThat(denial.verb() + denial.group() + denial.resource() + denial.name() + denial.namespace())
                    .matches("[-\\w.:/]+");
        });
    }
}
