package dev.jolm.engine.create;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps credentials out of a bundle, which anyone who can pull it can read. */
final class SecretScreen {
    private static final Pattern PRIVATE_KEY =
            Pattern.compile("-----BEGIN [A-Z ]*PRIVATE KEY-----\\s+[A-Za-z0-9+/]{32}");

    private static final Pattern CREDENTIAL =
            Pattern.compile("(.*_)?(PASSWORD|TOKEN|(SECRET|API|ACCESS)_KEY|CLIENT_SECRET)");

    private SecretScreen() {}

    static void apply(SourceObjects source) {
        source.of(BuiltInTypes.DEPLOYMENT)
                .forEach(deployment -> ManifestTrees.variables(deployment)
                        .filter(variable -> CREDENTIAL
                                        .matcher(variable.path("name").asText())
                                        .matches()
                                && !Json.text(variable.path("value")).matches("|true|false|\\$\\(\\w+\\)"))
                        .forEach(variable -> source.warn(
                                deployment,
                                "sets " + variable.path("name").asText()
                                        + " in plain text, which everyone who can pull the bundle can read",
                                "take it from a Secret that users create")));
        for (KubeObject object : source.where(found -> !BuiltInTypes.CRD.matches(found.gvk()))) {
            boolean isSecret = BuiltInTypes.SECRET.matches(object.gvk());
            List<String> fields = (isSecret ? values(object) : ManifestTrees.strings(object.json()))
                    .entrySet().stream()
                            .filter(field -> isSecret
                                    ? !field.getValue().isEmpty()
                                    : PRIVATE_KEY.matcher(field.getValue()).find())
                            .map(Map.Entry::getKey)
                            .toList();
            if (!fields.isEmpty()) {
                source.confirm(
                        object,
                        "holds " + (isSecret ? "data" : "a private key") + " (" + UntrustedTextFormatter.list(fields, 3)
                                + ") that everyone who can pull the bundle could read",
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
}
