package dev.jolm.manager.catalog;

import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.source.ConfigMapCatalog;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A catalog in a user's ConfigMap, which is only ever read. */
final class ConfigMapFeed implements Feed {
    private final Kube kube;
    private final Key key;
    private final ObjectWatch watch;
    private @Nullable KubeObject read;

    ConfigMapFeed(Origin.ConfigMap origin, Kube kube, Runnable wake) {
        this.kube = kube;
        this.key = origin.key();
        this.watch = new ObjectWatch(kube, Types.CONFIG_MAP, key, wake);
    }

    @Override
    public Optional<String> revision(CatalogSource source) {
        return watch.hasAnswered() ? Optional.of("version " + watch.version()) : Optional.empty();
    }

    @Override
    public LoadedCatalog load(CatalogSource source, String revision, Spool spool) {
        KubeObject configMap = kube.get(Types.CONFIG_MAP, key)
                .orElseThrow(() -> new InputException(
                        "ConfigMap " + key + " does not exist; create it, or correct spec.configMap"));
        LoadedCatalog loaded =
                ConfigMapCatalog.read(Json.textMap(configMap.json().path("data")), configMap.describe(), spool);
        read = new KubeObject(configMap.json().retain("metadata"));
        return loaded;
    }

    @Override
    public void describe(CatalogSource source, String loaded, SourceStatus status) {
        if (read != null) {
            status.configMap(read);
            status.serving();
        }
    }

    @Override
    public void close() {
        watch.close();
    }
}
