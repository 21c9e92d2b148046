package dev.jolm.manager.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Set;

/**
 * A stand-in for decoding an object into the Go types of OLM's API and encoding it again, as their JSON tags direct. It
 * covers zero values, string fields and quantities. Unlike Go, it keeps unknown fields.
 */
final class GoTypes {
    /** By the end of an object's path: the structs and the fields without omitempty, with their zero values. */
    private static final ObjectNode ALWAYS_WRITTEN = Yaml.object("""
            CatalogSource.spec: {sourceType: '', icon: {}}
            icon: {base64data: '', mediatype: ''}
            connectionState: {lastObservedState: ''}
            ClusterServiceVersion.spec:
              {install: {}, version: 0.0.0, displayName: '', customresourcedefinitions: {}, apiservicedefinitions: {}, provider: {}, cleanup: {}}
            ClusterServiceVersion.status: {cleanup: {}}
            spec.cleanup: {enabled: false}
            install: {strategy: '', spec: {}}
            install.spec: {deployments: null}
            deployments.spec: {selector: null, template: {}, strategy: {}}
            template: {metadata: {}, spec: {}}
            template.spec: {containers: null}
            containers: {name: '', resources: {}}
            ermissions: {serviceAccountName: '', rules: null}
            ermissions.rules: {verbs: null}
            installModes: {type: '', supported: false}
            owned.resources: {name: '', kind: '', version: ''}
            relatedImages: {name: '', image: ''}
            nativeAPIs: {group: '', version: '', kind: ''}
            webhookdefinitions: {generateName: '', type: '', sideEffects: null, admissionReviewVersions: null}
            requirementStatus: {group: '', version: '', kind: '', name: '', status: '', message: ''}
            dependents: {group: '', version: '', kind: '', status: ''}
            InstallPlan.spec: {clusterServiceVersionNames: null, approval: '', approved: false}
            InstallPlan.status: {phase: '', catalogSources: null}
            plan.resource: {sourceName: '', sourceNamespace: '', group: '', version: '', kind: '', name: ''}
            bundleLookups: {path: '', identifier: '', replaces: '', catalogSourceRef: null}
            Subscription.status: {lastUpdated: null}
            catalogHealth: {catalogSourceRef: null, lastUpdated: null, healthy: false}
            OperatorGroup.status: {lastUpdated: null}
            components: {labelSelector: null}
            """);

    /** Pointers keep a zero value. */
    private static final Set<String> POINTERS = Set.of("replicas", "allowPrivilegeEscalation", "emptyDir", "selector");

    private static final Set<String> STRING_MAPS = Set.of("labels", "annotations", "matchLabels");
    private static final Set<String> ZERO_VALUES = Set.of("null", "\"\"", "false", "0", "[]", "{}");

    private GoTypes() {}

    /** Fails where Go could not decode the object. */
    static ObjectNode roundTrip(Resource object) {
        ObjectNode result = object.json().deepCopy();
        result.set("spec", encode(object.json().path("spec"), object.kind() + ".spec"));
        if (result.has("status")) {
            result.set("status", encode(result.get("status"), object.kind() + ".status"));
        }
        return result;
    }

    private static JsonNode encode(JsonNode value, String path) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(item -> encode(item, path)).toList());
        }
        if (path.endsWith(".cpu")) {
            return TextNode.valueOf(new Quantity(value.asText())
                            .getNumericalAmount()
                            .movePointRight(3)
                            .intValue() + "m");
        }
        if (STRING_MAPS.contains(path.substring(path.lastIndexOf('.') + 1))) {
            assertThat(value).as(path).allMatch(JsonNode::isTextual);
            return value;
        }
        if (path.endsWith(".env.value")) {
            assertThat(value.isTextual()).as("%s is a string", path).isTrue();
        }
        return value.isObject() ? encodeStruct((ObjectNode) value, path) : value;
    }

    private static ObjectNode encodeStruct(ObjectNode value, String path) {
        ObjectNode always = Json.object();
        ALWAYS_WRITTEN.forEachEntry((suffix, fields) -> {
            if (path.endsWith(suffix)) {
                always.setAll((ObjectNode) fields);
            }
        });
        ObjectNode result = Json.object();
        always.deepCopy().setAll(value).forEachEntry((field, child) -> {
            if (always.has(field) || POINTERS.contains(field) || !ZERO_VALUES.contains(child.toString())) {
                result.set(field, encode(child, path + "." + field));
            }
        });
        return result;
    }
}
