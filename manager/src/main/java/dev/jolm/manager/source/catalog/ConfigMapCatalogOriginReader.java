package dev.jolm.manager.source.catalog;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.tenant.CatalogConfigMapPolicyReconciler;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.source.CatalogLoader;
import dev.jolm.registry.source.CatalogOrigin;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a catalog from a user's ConfigMap, which jolm never modifies. */
final class ConfigMapCatalogOriginReader implements CatalogOriginReader {
    private static final Duration PROBE_AGAIN = Duration.ofMillis(100);
    private static final int QUICK_PROBES = 100;

    private final CatalogLoader loader;
    private final CatalogConfigMapPolicyReconciler guard;
    private final ObjectKey key;
    private final SingleObjectWatch watch;
    private @Nullable KubeObject read;
    private boolean guarded;
    private int probes;

    ConfigMapCatalogOriginReader(
            CatalogOrigin.ConfigMap origin, KubeClient kube, CatalogConfigMapPolicyReconciler guard, Runnable wake) {
        this.loader = new CatalogLoader(kube::get);
        this.guard = guard;
        this.key = origin.key();
        this.watch = new SingleObjectWatch(kube, BuiltInTypes.CONFIG_MAP, key, wake);
    }

    @Override
    public Optional<String> revision(CatalogSource source) {
        return isProtected(source) && watch.hasAnswered()
                ? Optional.of("version " + watch.version())
                : Optional.empty();
    }

    @Override
    public Optional<Duration> untilNextCheck(CatalogSource source) {
        return guarded ? Optional.empty() : Optional.of(PROBE_AGAIN);
    }

    /** Until the admission policy protects the ConfigMap, anyone who can edit it could choose what is installed. */
    private boolean isProtected(CatalogSource source) {
        try {
            guarded = guarded || guard.mayRead(source);
        } catch (ApiException e) {
            throw unprotected(e.getMessage());
        }
        if (!guarded && ++probes > QUICK_PROBES) {
            throw unprotected("check the manager's log for the reconciler configmap-guard");
        }
        return guarded;
    }

    private RegistryException unprotected(String detail) {
        return new RegistryException("ConfigMap " + key + " is not read until the admission policy "
                + TrustedInstallerAdmissionPolicies.CONFIG_MAPS + " is confirmed to protect it: " + detail);
    }

    @Override
    public CatalogLoadResult load(CatalogSource source, String revision, DiskSpool spool) {
        KubeObject configMap = loader.configMap(key);
        CatalogLoadResult loaded = CatalogLoader.fromConfigMap(configMap, spool);
        read = new KubeObject(configMap.json().retain("metadata"));
        return loaded;
    }

    @Override
    public void describe(CatalogSource source, String loaded, CatalogSourceStatusBuilder status) {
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
