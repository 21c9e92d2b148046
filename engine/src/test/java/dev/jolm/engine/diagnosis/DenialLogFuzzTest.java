package dev.jolm.engine.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DenialLogFuzzTest {
    private static final String SENTENCE =
            "secrets \"db\" is forbidden: User \"system:serviceaccount:team:app\" cannot get resource \"secrets\" in API group \"\" in the namespace \"team\"";

    private static final KubeObject POD =
            new KubeObject(Yaml.object("{metadata: {namespace: team}, spec: {serviceAccountName: app}}"));

    /** Whatever a log holds, only well-formed denials of its own ServiceAccount come out. */
    static final FuzzTarget<String> POD_LOGS = FuzzTarget.text(
            InputException.class,
            List.of(
                    SENTENCE,
                    "{\"error\": \"Failed to watch: "
                            + SENTENCE.replace("\"", "\\\"").replace("get", "list") + "\"}",
                    "Failure executing: GET at: https://api.invalid/apis/apps/v1/namespaces/team/deployments?watch=true. Message: Forbidden"),
            log -> {
                Set<RbacDenial> found = RbacDenialLogParser.read(log, POD).keySet();
                assertThat(found).allSatisfy(denial -> {
                    assertThat(denial.account()).isEqualTo(new ObjectKey("team", "app"));
                    assertThat(denial.verb() + denial.group() + denial.resource() + denial.name() + denial.namespace())
                            .matches("[-\\w.:/]+");
                });
                if (found.isEmpty()) {
                    throw new InputException("no denial");
                }
            });

    @Test
    void podLogs() {
        Fuzzer.run(POD_LOGS, 4000).assertBothAbove(100);
    }
}
