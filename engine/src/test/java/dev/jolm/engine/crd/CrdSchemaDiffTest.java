package dev.jolm.engine.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrdSchemaDiffTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: string}              | {type: string, description: x}               |
            {type: integer}             | {type: string}                               | RETYPED spec changes from integer to string
            {type: integer}             | {type: number}                               | TYPE_ADJUSTED spec changes from integer to number
            {properties: {a: {}}}       | {properties: {b: {}}}                        | REMOVED spec.a is removed; ADDED spec.b is added
            {properties: {a: {}}}       | {x-kubernetes-preserve-unknown-fields: true} |
            {x-kubernetes-preserve-unknown-fields: true}  | {}                         | REMOVED spec.* is removed
            {items: {properties: {a: {}}}}                | {items: {}}                | REMOVED spec[].a is removed
            {additionalProperties: {properties: {a: {}}}} | {additionalProperties: {}} | REMOVED spec.*.a is removed
            {properties: {a: {}}}       | {required: [a], properties: {a: {}}}           | REQUIRED spec.a becomes required
            {properties: {a: {}}}       | {required: [a], properties: {a: {default: 1}}} |
            {enum: [a, b]}              | {enum: [b, c]}                               | RESTRICTED spec no longer allows a
            {maximum: 5, minimum: 1}    | {maximum: 4, minimum: 0}                     | RESTRICTED spec tightens its maximum to 4
            {maxItems: 5, minItems: 1}  | {maxItems: 6, minItems: 2}                   | RESTRICTED spec tightens its minItems to 2
            {}                          | {enum: [a], maximum: 1}                      |
            """)
    void namesEachChange(String before, String after, String expected) {
        var changes = CrdSchemaDiff.between(
                Yaml.object("{properties: {kind: {}, spec: %s}}".formatted(before)),
                Yaml.object("{properties: {metadata: {}, spec: %s}}".formatted(after)));

        assertThat(changes.stream().map(change -> change.kind() + " " + change))
                .isEqualTo(expected == null ? List.of() : List.of(expected.split("; ", -1)));
    }
}
