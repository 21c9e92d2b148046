package dev.jolm.manager.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.cache.Scope;
import dev.jolm.model.InputException;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OlmConfig;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.function.Function;

/** The caches of OLM's own kinds. */
public final class OlmCaches {
    public final Cache<CatalogSource> catalogSources;
    public final Cache<Subscription> subscriptions;
    public final Cache<InstallPlan> plans;
    public final Cache<OperatorGroup> groups;
    public final Cache<OperatorCondition> operatorConditions;
    public final Cache<Operator> operators;
    public final Cache<OlmConfig> olmConfigs;

    /** CSVs without the label of a copy. */
    public final Cache<ClusterServiceVersion> csvs;

    /** CSVs with that label, as metadata only. */
    public final Cache<KubeObject> copies;

    OlmCaches(Caches caches) {
        this.catalogSources = caches.add(CatalogSource.TYPE, Scope.ALL, withRemedy(CatalogSource::of));
        this.subscriptions = caches.add(Subscription.TYPE, Scope.ALL, withRemedy(Subscription::of));
        this.plans = caches.add(InstallPlan.TYPE, Scope.ALL, withRemedy(InstallPlan::of));
        this.groups = caches.add(OperatorGroup.TYPE, Scope.ALL, withRemedy(OperatorGroup::of));
        this.operatorConditions = caches.add(OperatorCondition.TYPE, Scope.ALL, withRemedy(OperatorCondition::of));
        this.operators = caches.add(Operator.TYPE, Scope.ALL, withRemedy(Operator::of));
        this.olmConfigs = caches.add(OlmConfig.TYPE, Scope.ALL, withRemedy(OlmConfig::of));
        this.csvs = caches.add(
                ClusterServiceVersion.TYPE,
                Scope.withoutLabel(Labels.COPIED_FROM),
                withRemedy(ClusterServiceVersion::of));
        this.copies = caches.add(
                ClusterServiceVersion.TYPE, Scope.withLabel(Labels.COPIED_FROM).metadataOnly());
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
