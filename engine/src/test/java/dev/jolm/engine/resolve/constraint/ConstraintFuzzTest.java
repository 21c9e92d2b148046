package dev.jolm.engine.resolve.constraint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConstraintFuzzTest {
    private static final CandidateProperties RELEASE = CandidateProperties.of(
            "db",
            Version.parse("1.0.0"),
            List.of(
                    BundleProperty.ofPackage("db", "1.0.0"),
                    BundleProperty.provides(new Gvk("example.com", "v1", "Db"))));

    static final FuzzTarget<String> CONSTRAINTS = FuzzTarget.text(
            InputException.class,
            List.of(
                    "{\"failureMessage\": \"no\", \"all\": {\"constraints\": [{\"gvk\": {\"group\": \"example.com\", \"version\": \"v1\", \"kind\": \"Db\"}}]}}",
                    "{\"any\": {\"constraints\": [{\"not\": {\"constraints\": [{\"package\": {\"packageName\": \"db\", \"versionRange\": \">1.x\"}}]}}]}}",
                    "{\"cel\": {\"rule\": \"properties.exists(p, p.type.matches('^olm.p') && semver_compare(p.value.version, '1.0') >= 0)\"}}"),
            text -> {
                BundleConstraint constraint = DependencyRequirementReader.read(
                                new BundleProperty(BundleProperty.CONSTRAINT, Json.parse(text)))
                        .orElseThrow()
                        .constraint();
                assertThat(constraint.toString()).isNotBlank();
                assertThat(new BundleConstraint.Not(List.of(constraint)).test(RELEASE, new CelCostBudget()))
                        .isNotEqualTo(constraint.test(RELEASE, new CelCostBudget()));
            });

    @Test
    void constraints() {
        Fuzzer.run(CONSTRAINTS, 1000).assertBothAbove(20);
    }
}
