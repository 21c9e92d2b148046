package dev.jolm.registry.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.grpc.wire.Wire;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BundleMessageFuzzTest {
    private static final JsonNode LISTING = Yaml.object("""
            bundles:
            - csvName: a.v1
              packageName: a
              channelName: main
              version: v1.0
              csvJson: {metadata: {name: a.v1}, spec: {minKubeVersion: 1.25.0, icon: [{base64data: AA==, mediatype: image/png}]}}
              object: [{kind: Service, metadata: {name: a}}]
              providedApis: [{group: example.com, version: v1, kind: App}]
              requiredApis: [{group: example.com, version: v1, kind: Db}]
            - csvName: a.v2
              packageName: a
              channelName: main
              version: 2.0.0
              bundlePath: registry.invalid/a:2
              replaces: a.v1
              skips: [a.v0]
              skipRange: <2.0.0
              csvJson: {spec: {installModes: [{type: OwnNamespace, supported: true}], relatedImages: [{name: a, image: a}]}}
              properties:
              - {type: olm.maxOpenShiftVersion, value: "4.10"}
              - {type: olm.gvk.required, value: {group: example.com, version: v1, kind: Db}}
              dependencies:
              - {type: olm.package, value: {packageName: b, version: ">1.0.0"}}
              - {type: olm.label, value: {label: fast}}
              - {type: olm.constraint, value: {cel: {rule: "true"}}}
            """).path("bundles");

    static final FuzzTarget<JsonNode> GRPC_BUNDLES = FuzzTarget.trees(InputException.class, LISTING, listing -> {
        List<Wire.Bundle> listed = listing.valueStream()
                .map(json -> (Wire.Bundle) message(json, Wire.Bundle.newBuilder()))
                .toList();
        List<CatalogProblem> problems = new ArrayList<>();
        try (DiskSpool spool = DiskSpool.temporary()) {
            var builder = new ListedPackageBuilder("a", new SourceLocation("server", 0), spool, problems::add);
            listed.forEach(builder::add);
            builder.complete(Wire.Package.getDefaultInstance(), channel -> Optional.of(listed.get(1)))
                    .ifPresent(found -> {
                        assertThat(found.display().get()).isNotNull();
                        assertThat(found.bundles().values())
                                .allMatch(bundle -> !bundle.image().isEmpty()
                                        || !bundle.details().get().objects().isEmpty());
                    });
        }
        if (!problems.isEmpty()) {
            throw new InputException(problems.toString());
        }
    });

    @Test
    void bundleMessages() {
        Fuzzer.run(GRPC_BUNDLES, 400).assertBothAbove(20);
    }

    /** Every field is a string or a message. A tree in a string field becomes its JSON text. */
    private static Message message(JsonNode json, Message.Builder builder) {
        for (FieldDescriptor field : builder.getDescriptorForType().getFields()) {
            JsonNode value = json.path(field.getName());
            if (field.isRepeated()) {
                Json.items(value).forEach(item -> builder.addRepeatedField(field, value(item, field, builder)));
            } else if (!value.isMissingNode()) {
                builder.setField(field, value(value, field, builder));
            }
        }
        return builder.build();
    }

    private static Object value(JsonNode json, FieldDescriptor field, Message.Builder parent) {
        if (field.getType() == FieldDescriptor.Type.MESSAGE) {
            return message(json, parent.newBuilderForField(field));
        }
        return json.isTextual() ? json.asText() : json.toString();
    }
}
