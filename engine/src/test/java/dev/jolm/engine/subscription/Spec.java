package dev.jolm.engine.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.Yaml;

/** A release in a test, named for its package and major version: {@code a2} is version 2.0.0 of package {@code a}. */
final class Spec {
    final String name;
    final String packageName;
    final List<BundleProperty> properties = new ArrayList<>();
    Version version;
    List<String> channels = List.of("stable");
    String replaces = "";
    List<String> skips = List.of();
    String skipRange = "";
    BundleClusterRequirements needs;

    private Spec(String name) {
        this.name = name;
        this.packageName = name.replaceAll("[0-9]+$", "");
        this.version = Version.parseTolerant(name.substring(packageName.length()));
    }

    static Spec release(String name) {
        return new Spec(name);
    }

    static Gvk api(String kind) {
        return new Gvk("example.com", "v1", kind);
    }

    Spec version(String text) {
        version = Version.parse(text);
        return this;
    }

    Spec in(String... names) {
        channels = List.of(names);
        return this;
    }

    Spec replaces(String older) {
        replaces = older;
        return this;
    }

    Spec skips(String... older) {
        skips = List.of(older);
        return this;
    }

    Spec skipRange(String range) {
        skipRange = range;
        return this;
    }

    Spec provides(String kind) {
        return with(BundleProperty.provides(api(kind)));
    }

    Spec requiresApi(String kind) {
        return with(BundleProperty.requires(api(kind)));
    }

    Spec requires(String otherPackage, String range) {
        return with(BundleProperty.requiresPackage(otherPackage, range));
    }

    Spec constraint(String yaml) {
        return with(BundleProperty.CONSTRAINT, yaml);
    }

    Spec with(String type, String yaml) {
        return with(new BundleProperty(type, Json.tree(new Yaml().<Object>load(yaml))));
    }

    Spec with(BundleProperty property) {
        properties.add(property);
        return this;
    }

    Spec minKubeVersion(String minimum) {
        needs = new BundleClusterRequirements(minimum, EnumSet.allOf(InstallMode.class));
        return this;
    }

    Spec supports(InstallMode... modes) {
        needs = new BundleClusterRequirements("", Set.of(modes));
        return this;
    }

    Bundle bundle() {
        List<BundleProperty> all = new ArrayList<>(List.of(BundleProperty.ofPackage(packageName, version.toString())));
        all.addAll(properties);
        return new Bundle(name, packageName, version, "", all, needs, "", () -> Bundle.Details.NONE);
    }

    /** Its CSV as an InstallPlan writes it, once it has succeeded. */
    ObjectNode csv(String namespace) {
        ObjectNode csv = Json.object();
        csv.withObject("/metadata").put("name", name).put("namespace", namespace);
        csv.withObject("/metadata/annotations")
                .put(Labels.PROPERTIES, CsvPropertiesAnnotation.write(bundle().properties()));
        csv.withObject("/spec").put("version", version.toString()).put("replaces", replaces);
        csv.withObject("/status")
                .put("phase", "Succeeded")
                .putArray("conditions")
                .addObject()
                .put("phase", "Succeeded");
        return csv;
    }

    /** The default channel of each package is {@code stable}. */
    static Catalog catalog(List<Spec> releases) {
        List<CatalogPackage> packages = new ArrayList<>();
        releases.stream()
                .collect(Collectors.groupingBy(spec -> spec.packageName))
                .forEach((name, specs) -> {
                    SortedMap<String, Channel> channels = new TreeMap<>();
                    Map<String, Bundle> bundles = new HashMap<>();
                    for (Spec spec : specs) {
                        bundles.put(spec.name, spec.bundle());
                        for (String channel : spec.channels) {
                            channels.computeIfAbsent(channel, unused -> new Channel(channel, new ArrayList<>(), ""))
                                    .entries()
                                    .add(new Channel.Entry(spec.name, spec.replaces, spec.skips, spec.skipRange));
                        }
                    }
                    packages.add(new CatalogPackage(
                            name, "stable", channels, bundles, "", () -> CatalogPackage.Display.NONE));
                });
        return Catalog.of(packages);
    }

    @Override
    public String toString() {
        return name + channels + " replaces " + replaces + " skips " + skips + " " + skipRange + " " + properties;
    }
}
