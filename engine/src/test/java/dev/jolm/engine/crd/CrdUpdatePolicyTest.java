package dev.jolm.engine.crd;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Releases are written as {@code namespace:package:major version}. */
class CrdUpdatePolicyTest {
    private static final String NEWER = """
            properties:
              size: {type: integer}
              mode: {type: string, default: fast}
              tuning: {type: object, default: {}, properties: {level: {type: integer, default: 3}}}
              nodes: {type: array, items: {type: object, properties: {name: {type: string}, zone: {type: string}}}}
              pools: {type: object, additionalProperties: {type: object, properties: {min: {type: integer}}}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              extra: {type: object, properties: {any: {type: string}}}
            """;
    private static final String OLDER = """
            properties:
              size: {type: integer, maximum: 5}
              nodes: {type: array, items: {type: object, properties: {name: {type: string}}}}
              pools: {type: object, additionalProperties: {type: object}}
              free: {type: object, additionalProperties: true}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {size: 1, mode: fast, tuning: {level: 3}, nodes: [{name: a}], extra: {any: x}}; Write;
            {mode: slow};                                 would drop them: App a/one (spec.mode); spec.mode
            {tuning: {level: 4}};                         (spec.tuning);                          spec.tuning
            {nodes: [{name: a}, {name: b, zone: east}]};  (spec.nodes[1].zone);                   spec.nodes[].zone
            {pools: {big: {min: 1}}};                     (spec.pools.big.min);                   spec.pools.*.min
            {free: {kept: 1, deep: {lost: 1}}};           (spec.free.deep.lost);                  spec.free.deep.lost
            {size: 9};                                    rejects existing objects;
            """)
    void whatWouldLoseSomeonesDataStopsARollbackAndHoldsAnUpgrade(String spec, String ofRollback, String heldField) {
        Crd live = live("a:p:2", crd("v1", NEWER));
        ClusterServiceVersion rollback = csv("a:p:1");
        rollback.json().withObject("/metadata/annotations").put(RollbackAnnotations.ROLLED_BACK_FROM, "p.v2");

        assertThat(summary(decide(rollback, crd("v1", OLDER), live, "a:p:2", objects(spec))))
                .contains(ofRollback);
        if (decide(csv("a:p:3"), crd("v1", OLDER), live, "a:p:2", objects(spec))
                instanceof CrdUpdateDecision.Write write) {
            assertThat(write.removed().stream().flatMap(removed -> removed.fields().stream()))
                    .isEqualTo(heldField == null ? List.of() : List.of("apps.example.com:" + heldField));
        } else {
            assertThat(ofRollback).isEqualTo("rejects existing objects");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {properties: {a: {type: integer}}}                            | {a: x}     | spec.a: string found
            {required: [b]}                                               | {a: 1}     | required property 'b'
            {properties: {a: {type: string, pattern: '^[[:alpha:]]+$'}}}  | {a: a1}    | spec.a: does not match
            {properties: {a: {items: {enum: [p]}}}}                       | {a: [p, q]}| spec.a[1]
            {properties: {a: {minimum: 1, exclusiveMinimum: true}}}       | {a: 1}     | spec.a
            {properties: {a: {type: string, pattern: '^[[:alpha:]]+$'}}}  | {a: ab}    | Write
            {required: [b], properties: {b: {default: 1}}}                | {a: 1}     | Write
            {properties: {a: {type: string, nullable: true}}}             | {a: null}  | Write
            {properties: {a: {anyOf: [{type: integer}, {type: string}]}}} | {a: 50%}   | Write
            {maxProperties: 2, required: [a]}                             | {a: 1, b: 2, c: 3} | Write
            {required: [a], $ref: 'file:///nowhere'}                      | {a: 1}     | Write
            """)
    void anUpgradeIsRefusedForWhatOnlyTheNextSchemaRejects(String nextSchema, String spec, String expected) {
        Crd live = live("a:p:1", crd("v1", "{maxProperties: 2}"));

        assertThat(summary(decide(csv("a:p:2"), crd("v1", nextSchema), live, "a:p:1", objects(spec))))
                .contains(expected);
    }

    /** The live CRD has the fields a and b, and an object has a value in b. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            an older release wrote it              | b:p:1 | b:p:1 | v1 | a b c | Write
            a newer release uses it                | b:p:3 | b:p:3 | v1 | a b c | Keep
            a newer release lacks the version      | b:p:3 | b:p:3 | v0 | a b   | no longer serves v0
            a higher predecessor wrote it          | a:p:3 | a:p:3 | v1 | a b   | Write
            a newer release has gone               | b:p:3 |       | v1 | a     | Keep
            ... and lacks a field                  | b:p:3 |       | v1 | b c   | Write
            ... and neither schema will do         | b:p:3 |       | v1 | a c   | would drop them
            ... and the version, which can migrate | b:p:3 |       | v0 | a b   | Write after a migration
            ... and the version, which cannot      | b:p:3 |       | v0 | a     | removes version v1 from CRD
            another package has more fields        | b:q:1 | b:q:1 | v1 | b     | Keep
            another package has fewer fields       | b:q:1 | b:q:1 | v1 | a b c | Write
            another package has other fields       | b:q:1 | b:q:1 | v1 | a c   | would drop them
            another package needs the version      | b:q:1 | b:q:1 | v2 | a b   | lacks version v1, which b/q.v1 needs
            an older release needs the version     | b:p:1 | b:p:1 | v2 | a b   | lacks version v1, which b/p.v1 needs
            upstream OLM installed the predecessor |       | a:p:1 | v1 | a     | Write once approved
            someone applied it by hand             |       |       | v1 | a     | Keep
            """)
    void whoseCrdItIsDecides(
            String situation, String writer, String user, String version, String fields, String expected) {
        Crd live = live(writer, crd("v1", withFields("a b")));
        ClusterServiceVersion csv = csv("a:p:2");
        csv.json().withObject("/spec/customresourcedefinitions/owned/0").put("version", version);

        assertThat(summary(decide(
                        ClusterServiceVersion.of(csv.json()),
                        crd(version, withFields(fields)),
                        live,
                        user,
                        objects("{b: x}"))))
                .satisfies(summary -> assertThat(
                                expected.startsWith("Write") ? summary.equals(expected) : summary.contains(expected))
                        .as(summary)
                        .isTrue());
    }

    @Test
    void anApprovalOfVeryManyFieldsCoversNoOthers() {
        String many = IntStream.range(0, 300).mapToObj(i -> "f" + i + ": x").collect(joining(", "));

        List<String> approved = removedFields("{" + many + "}");

        assertThat(approved).hasSizeLessThan(210).isEqualTo(removedFields("{" + many + "}"));
        assertThat(approved.containsAll(removedFields("{" + many + ", later: x}")))
                .isFalse();
    }

    private static List<String> removedFields(String spec) {
        Crd live = live("a:p:1", crd("v1", "{x-kubernetes-preserve-unknown-fields: true}"));
        var write = (CrdUpdateDecision.Write)
                decide(csv("a:p:2"), crd("v1", withFields("a")), live, "a:p:1", objects(spec));
        return write.removed().orElseThrow().fields();
    }

    @Test
    void statusHoldsNoUpgradeButIsAnotherOperatorsData() {
        Crd live = live("b:q:1", crd("v1", withFields("a")));
        Crd next = crd("v1", withFields("a b"));
        next.json()
                .withObject("/spec/versions/0/schema/openAPIV3Schema/properties/status")
                .removeAll();

        assertThat(summary(decide(csv("b:q:2"), next, live, "b:q:1", objects("{}"))))
                .isEqualTo("Write");
        assertThat(summary(decide(csv("a:p:1"), next, live, "b:q:1", objects("{}"))))
                .contains("App a/one (status.new)");
    }

    @Test
    void aVersionThatIsNoLongerServedStillPrunesWhatIsStoredInIt() {
        Crd next = crd("v1", withFields("a")).withServed(List.of("v1"), false);

        assertThat(summary(decide(
                        csv("a:p:2"), next, live("a:p:1", crd("v1", withFields("a b"))), "a:p:1", objects("{b: x}"))))
                .isEqualTo("Write once approved");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {manager: operator, operation: Update, fieldsV1: {'f:spec': {'f:extra': {}}}}          | Write
            {manager: helm, operation: Update, fieldsV1: {'f:spec': {'.': {}, 'f:extra': {}}}}     | Write once approved
            {manager: flux, operation: Apply, fieldsV1: {'f:spec': {'f:extra': {}}}}               | Write once approved
            {manager: kubectl-edit, operation: Update, fieldsV1: {'f:spec': {'f:extra': {}}}}      | Write once approved
            """)
    void anEmptyObjectCountsUnlessOnlyAControllerWroteIt(String managedFields, String expected) {
        CustomResourceSource objects = (version, action) -> {
            action.accept(new KubeObject(
                    Yaml.object("{kind: App, metadata: {name: one, managedFields: [%s]}, spec: {extra: {}}}"
                            .formatted(managedFields))));
            return Optional.empty();
        };

        assertThat(summary(decide(
                        csv("a:p:2"), crd("v1", withFields("a")), live("a:p:1", crd("v1", NEWER)), "a:p:1", objects)))
                .isEqualTo(expected);
    }

    @Test
    void objectsInAVersionThatIsNotServedAreMigratedBeforeItLosesFields() {
        ObjectNode webhook =
                Yaml.object("{strategy: Webhook, webhook: {clientConfig: {url: 'https://example.invalid'}}}");
        Function<String, Crd> withOld = fields -> crd("v1", withFields("a"))
                .withVersion(crd("v0", withFields(fields)).version("v0"))
                .withStorageVersion("v1")
                .withServed(List.of("v0"), false)
                .withConversion(webhook);
        Crd live = live("a:p:1", withOld.apply("b c")).withStoredVersions(List.of("v0", "v1"));

        assertThat(summary(decide(csv("a:p:2"), withOld.apply("b"), live, "a:p:1", objects("{}"))))
                .isEqualTo("Write after a migration");
        assertThat(summary(decide(csv("a:p:2"), withOld.apply("b c"), live, "a:p:1", objects("{}"))))
                .isEqualTo("Write");
    }

    @Test
    void objectsAreNotListedWhenOnlyDescriptionsChange() {
        CustomResourceSource unlistable = (version, action) -> {
            throw new AssertionError("listed " + version);
        };

        assertThat(summary(decide(
                        csv("a:p:2"),
                        crd("v1", "{description: new}"),
                        live("a:p:1", crd("v1", "{description: old}")),
                        "a:p:1",
                        unlistable)))
                .isEqualTo("Write");
    }

    @Test
    void objectsThatABrokenWebhookHidesDoNotKeepOutTheFixButNeedApprovalToLoseAField() {
        ObjectNode webhook =
                Yaml.object("{strategy: Webhook, webhook: {clientConfig: {url: 'https://example.invalid'}}}");
        Crd live = live("a:p:1", crd("v1", withFields("a b")).withConversion(webhook));
        CustomResourceSource hidden = (version, action) -> Optional.of("conversion webhook failed");

        assertThat(summary(decide(
                        csv("a:p:2"), crd("v1", withFields("a b c")).withConversion(webhook), live, "a:p:1", hidden)))
                .isEqualTo("Write");
        assertThat(summary(decide(
                        csv("a:p:2"), crd("v1", withFields("a")).withConversion(webhook), live, "a:p:1", hidden)))
                .isEqualTo("Write once approved");
    }

    private static CrdUpdateDecision decide(
            ClusterServiceVersion csv, Crd shipped, Crd live, String user, CustomResourceSource objects) {
        return CrdUpdatePolicy.decide(
                new CrdInstallRequest(
                        claim(csv, shipped),
                        csv,
                        Stream.ofNullable(user).map(CrdUpdatePolicyTest::csv).toList(),
                        Map.of(),
                        true),
                live,
                objects);
    }

    private static String summary(CrdUpdateDecision decision) {
        if (decision instanceof CrdUpdateDecision.Write write) {
            return "Write" + (write.migration() == null ? "" : " after a migration")
                    + (write.removed().isEmpty() ? "" : " once approved");
        }
        return decision instanceof CrdUpdateDecision.Reject refusal
                ? refusal.findings().stream().map(InstallPlanProblem::message).collect(Collectors.joining("; "))
                : "Keep";
    }

    private static CustomResourceSource objects(String spec) {
        return (version, action) -> {
            action.accept(new KubeObject(Yaml.object(
                    "{apiVersion: example.com/v1, kind: App, metadata: {name: one, namespace: a}, status: {new: 1}, spec: %s}"
                            .formatted(spec))));
            return Optional.empty();
        };
    }

    private static String withFields(String names) {
        return Stream.of(names.split(" "))
                .map(name -> name + ": {type: string}")
                .collect(Collectors.joining(", ", "{properties: {", "}}"));
    }

    private static Crd crd(String version, String specSchema) {
        ObjectNode crd = BuiltInTypes.CRD.newObject("", "apps.example.com");
        ObjectNode spec = crd.putObject("spec").put("group", "example.com").put("scope", "Namespaced");
        spec.putObject("names").put("kind", "App").put("plural", "apps");
        spec.putArray("versions")
                .addObject()
                .put("name", version)
                .put("served", true)
                .put("storage", true)
                .withObject("/schema/openAPIV3Schema/properties")
                .<ObjectNode>set("spec", Yaml.object(specSchema))
                .set("status", Yaml.object("{properties: {new: {}}}"));
        return new Crd(crd);
    }

    private static Crd live(String writer, Crd crd) {
        return (writer == null ? crd : claim(csv(writer), crd)).withStoredVersions(List.of(crd.storageVersion()));
    }

    private static Crd claim(ClusterServiceVersion csv, Crd crd) {
        return new Crd(SharedOwnershipMetadata.claim(
                new BundleObject(crd.json(), BundleObjectKind.CRD, false), OwningRelease.of(csv), null));
    }

    private static ClusterServiceVersion csv(String release) {
        String[] bundleObjects = release.split(":", -1);
        ObjectNode csv =
                ClusterServiceVersion.TYPE.newObject(bundleObjects[0], bundleObjects[1] + ".v" + bundleObjects[2]);
        csv.withObject("/metadata/annotations")
                .put(
                        Labels.PROPERTIES,
                        Json.canonical(Yaml.object(
                                "{properties: [{type: olm.package, value: {packageName: %s, version: %s.0.0}}]}"
                                        .formatted(bundleObjects[1], bundleObjects[2]))));
        return ClusterServiceVersion.of(csv.set(
                "spec",
                Yaml.object(
                        "{version: %s.0.0, customresourcedefinitions: {owned: [{name: apps.example.com, version: v1, kind: App}]}}"
                                .formatted(bundleObjects[2]))));
    }
}
