package dev.jolm.manager.testing;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Entries of a CRD's {@code spec.versions} for the kind App, and what the live CRD says of them. */
public final class CrdVersions {
    public static final String CRD = "apps.$NS.example.com";

    private CrdVersions() {}

    /** The storage version. A field is the name of a text field of {@code spec}, or {@code name: schema}. */
    public static String stored(String name, String... fields) {
        return version(name, true, true, fields);
    }

    public static String served(String name, String... fields) {
        return version(name, true, false, fields);
    }

    public static String unserved(String name, String... fields) {
        return version(name, false, false, fields);
    }

    /** A release that owns App in the first of these versions. */
    public static TestBundle release(Tenant tenant, String name, String version, String... versions) {
        return tenant.bundle(name, version).owns("App", List.of(versions).toString());
    }

    public static ApiType apps(Tenant tenant, String version) {
        return ApiType.namespaced(tenant.namespace() + ".example.com/" + version, "App", "apps");
    }

    public static KubeObject createApp(Tenant tenant, String version, String name, String spec) {
        return tenant.apply("{apiVersion: $NS.example.com/%s, kind: App, metadata: {name: %s}, spec: %s}"
                .formatted(version, name, spec));
    }

    public static List<String> storedVersions(Tenant tenant) {
        return Json.texts(tenant.get(BuiltInTypes.CRD, CRD).json().at("/status/storedVersions"));
    }

    /** The versions that have {@code served} or {@code storage} set. */
    public static List<String> versionsWith(Tenant tenant, String flag) {
        return Json.items(tenant.get(BuiltInTypes.CRD, CRD).json().at("/spec/versions"))
                .filter(version -> version.path(flag).asBoolean())
                .map(version -> version.path("name").asText())
                .toList();
    }

    private static String version(String name, boolean served, boolean storage, String... fields) {
        return "{name: %s, served: %s, storage: %s, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}"
                .formatted(
                        name,
                        served,
                        storage,
                        Stream.of(fields)
                                .map(field -> field.contains(":") ? field : field + ": {type: string}")
                                .collect(Collectors.joining(", ")));
    }
}
