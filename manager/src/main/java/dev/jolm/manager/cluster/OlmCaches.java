package dev.jolm.manager.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.CacheScope;
import dev.jolm.kube.cache.ObjectCache;
import java.util.List;
import java.util.function.Function;

/** The caches of OLM's own kinds. */
public final class OlmCaches {
    public final ObjectCache<CatalogSource> catalogSources;
    public final ObjectCache<Subscription> subscriptions;
    public final ObjectCache<InstallPlan> plans;
    public final ObjectCache<OperatorGroup> groups;
    public final ObjectCache<OperatorCondition> operatorConditions;
    public final ObjectCache<Operator> operators;
    public final ObjectCache<OlmConfig> olmConfigs;

    /** CSVs without the {@code olm.copiedFrom} label. */
    public final ObjectCache<ClusterServiceVersion> csvs;

    /** CSVs with the {@code olm.copiedFrom} label, as metadata only. */
    public final ObjectCache<KubeObject> copies;

    public OlmCaches(CacheRegistry cacheRegistry) {
        this.catalogSources = cacheRegistry.add(CatalogSource.TYPE, CacheScope.ALL, withRemedy(CatalogSource::of));
        this.subscriptions = cacheRegistry.add(Subscription.TYPE, CacheScope.ALL, withRemedy(Subscription::of));
        this.plans = cacheRegistry.add(InstallPlan.TYPE, CacheScope.ALL, withRemedy(InstallPlan::of));
        this.groups = cacheRegistry.add(OperatorGroup.TYPE, CacheScope.ALL, withRemedy(OperatorGroup::of));
        this.operatorConditions =
                cacheRegistry.add(OperatorCondition.TYPE, CacheScope.ALL, withRemedy(OperatorCondition::of));
        this.operators = cacheRegistry.add(Operator.TYPE, CacheScope.ALL, withRemedy(Operator::of));
        this.olmConfigs = cacheRegistry.add(OlmConfig.TYPE, CacheScope.ALL, withRemedy(OlmConfig::of));
        this.csvs = cacheRegistry.add(
                ClusterServiceVersion.TYPE,
                CacheScope.withoutLabel(Labels.COPIED_FROM),
                withRemedy(ClusterServiceVersion::of));
        this.copies = cacheRegistry.add(
                ClusterServiceVersion.TYPE,
                CacheScope.withLabel(Labels.COPIED_FROM).metadataOnly());
    }

    /** The CSVs of a namespace that are not copies. */
    public List<ClusterServiceVersion> originals(String namespace) {
        return csvs.in(namespace).stream().filter(csv -> !csv.isCopy()).toList();
    }

    private static <T> Function<ObjectNode, T> withRemedy(Function<ObjectNode, T> bind) {
        return json -> {
            try {
                return bind.apply(json);
            } catch (InputException e) {
                throw new InputException(
                        e.getMessage() + ". Run \"jolm setup --crds-only\" so that the API server rejects such objects",
                        e);
            }
        };
    }
}
