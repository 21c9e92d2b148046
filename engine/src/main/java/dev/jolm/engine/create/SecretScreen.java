package dev.jolm.engine.create;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.render.WebhookDeployment;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps credentials out of a bundle, which anyone who can pull it can read. */
final class SecretScreen {
    private static final Pattern PRIVATE_KEY = Pattern.compile("-----BEGIN [A-Z ]*PRIVATE KEY-----\\s+[A-Za-z0-9+/]{32}");

    private SecretScreen() {}

    static void apply(SourceObjects source) {
        for (KubeObject object : source.where(found -> !BuiltInTypes.CRD.matches(found.gvk()))) {
            boolean isSecret = BuiltInTypes.SECRET.matches(object.gvk());
            List<String> fields = (isSecret ? values(object) : ManifestTrees.strings(object.json()))
                    .entrySet().stream()
                    .filter(field -> isSecret ? !field.getValue().isEmpty() : PRIVATE_KEY.matcher(field.getValue()).find())
                    .map(Map.Entry::getKey)
                    .toList();
            if (!fields.isEmpty()) {
                source.confirm(
                        object,
                        "holds " + (isSecret ? "data" : "a private key") + " (" + UntrustedTextFormatter.list(fields, 3) + ") that everyone who can pull the bundle could read",
                        "have users or the operator create " + (isSecret ? "it" : "a Secret"),
                        "publish it");
            }
        }
    }

    /** A Secret's decoded values, by key. */
    static Map<String, String> values(Resource secret) {
        Map<String, String> values = new TreeMap<>();
        Json.textMap(secret.json().path("data")).forEach((key, value) -> values.put(key, decode(value)));
        values.putAll(Json.textMap(secret.json().path("stringData")));
        return values;
    }

    private static String decode(String value) {
        try {
            return new String(Base64.getDecoder().decode(value.replaceAll("\\s", "")), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            return value;
        }
    }

    /** Names what a pod cannot start without, and the bundle does not create. */
    static void reportMissing(SourceObjects source, KubeObject deployment) {
        JsonNode pod = deployment.json().at(ManifestTrees.POD);
        String issued = WebhookDeployment.service("", deployment.name()).name() + "-cert";
        Map.of(
                        BuiltInTypes.SECRET, List.of("secret", "secretRef", "secretKeyRef"),
                        BuiltInTypes.CONFIG_MAP, List.of("configMap", "configMapRef", "configMapKeyRef"))
                .entrySet().stream()
                .flatMap(kind -> kind.getValue().stream()
                        .flatMap(field -> pod.findValues(field).stream())
                        .filter(reference -> reference.isObject() && !reference.path("optional").asBoolean())
                        .map(reference -> reference.path("secretName").asText(reference.path("name").asText()))
                        .filter(name -> !List.of(issued, "kube-root-ca.crt").contains(name) && source.find(kind.getKey(), name).isEmpty())
                        .map(name -> kind.getKey().kind() + " " + name))
                .sorted()
                .forEach(missing -> source.warn(
                        deployment,
                        "needs the " + missing + ", which the bundle does not create",
                        "tell users to create it in the operator's namespace"));
    }
}
