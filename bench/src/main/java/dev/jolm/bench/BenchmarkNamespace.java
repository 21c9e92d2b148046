package dev.jolm.bench;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.bench.BenchmarkCatalogGenerator.Release;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;

/** A namespace, and the OLM objects that its tenant creates there. */
record BenchmarkNamespace(KubeClient kube, String name) {
    static final String CATALOG = "catalog";

    static BenchmarkNamespace create(KubeClient kube, String name) {
        kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", name));
        return new BenchmarkNamespace(kube, name);
    }

    void createCatalogSource(String source, String image) {
        createObject(CatalogSource.TYPE, source, "{sourceType: grpc, image: '" + image + "'}");
    }

    void createOperatorGroup(String... targets) {
        createObject(OperatorGroup.TYPE, "group", "targetNamespaces: " + List.of(targets));
    }

    void subscribe(Release release, String catalogNamespace) {
        createObject(
                Subscription.TYPE,
                release.packageName(),
                "{name: %s, startingCSV: %s, source: %s, sourceNamespace: %s}"
                        .formatted(release.packageName(), release.name(), CATALOG, catalogNamespace));
    }

    List<KubeObject> list(ApiType type) {
        return kube.list(type, ListOptions.in(name));
    }

    void deleteAll(ApiType type) {
        list(type).forEach(object -> kube.delete(type, object));
    }

    private void createObject(ApiType type, String objectName, String spec) {
        kube.create(type, type.newObject(name, objectName).set("spec", Yaml.object(spec)));
    }
}
