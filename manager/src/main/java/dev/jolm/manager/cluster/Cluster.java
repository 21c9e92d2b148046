package dev.jolm.manager.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Apis;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.cache.Scope;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.model.ApiType;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OlmConfig;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.group.TrustPolicy;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The caches that all reconcilers share, one watch each, and the ways to write. */
public final class Cluster implements AutoCloseable {
    public static final String EVENT_SOURCE = "operator-lifecycle-manager";

    private static final Scope MANAGED = Scope.withLabel(Labels.MANAGED, "true");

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

    // Held whoever made them, since anyone's can meet an operator's requirements.
    public final Cache<KubeObject> namespaces;
    public final Cache<KubeObject> serviceAccounts;
    public final Cache<KubeObject> crds;
    public final Cache<KubeObject> apiServices;
    public final Cache<KubeObject> roles;
    public final Cache<KubeObject> roleBindings;
    public final Cache<KubeObject> clusterRoles;
    public final Cache<KubeObject> clusterRoleBindings;

    // Held only with the managed label.
    public final Cache<KubeObject> deployments;
    public final Cache<KubeObject> services;
    public final Cache<KubeObject> secrets;
    public final Cache<KubeObject> configMaps;
    public final Cache<KubeObject> validatingWebhooks;
    public final Cache<KubeObject> mutatingWebhooks;

    /** The pods that serve catalogs or read bundles. */
    public final Cache<KubeObject> catalogPods;

    public final Bindings bindings;

    private final Kube kube;
    private final Leadership leadership;
    private final Clock clock;
    private final Caches caches;
    private final Writer writer;
    private final Events events;

    public Cluster(Kube kube, Clock clock) {
        this(kube, clock, Leadership.SOLE);
    }

    public Cluster(Kube kube, Clock clock, Leadership leadership) {
        this.kube = kube.writingWhile(leadership::isLeading);
        this.leadership = leadership;
        this.clock = clock;
        this.caches = new Caches(kube, clock, Cluster::isOwnFieldManager, MANAGED.metadataOnly());
        this.writer = new Writer(this.kube, caches, clock, TrustPolicy.VIA_MANAGER);
        this.events = new Events(this.kube, clock, EVENT_SOURCE);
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
        this.namespaces = caches.add(Types.NAMESPACE, Scope.ALL.metadataOnly());
        this.serviceAccounts = caches.add(Types.SERVICE_ACCOUNT, Scope.ALL.metadataOnly());
        this.crds = caches.add(Types.CRD, Scope.ALL.withoutSchemas());
        this.apiServices = caches.add(Types.API_SERVICE, Scope.ALL);
        this.roles = caches.add(Types.ROLE, Scope.ALL);
        this.roleBindings = caches.add(Types.ROLE_BINDING, Scope.ALL);
        this.clusterRoles = caches.add(Types.CLUSTER_ROLE, Scope.ALL);
        this.clusterRoleBindings = caches.add(Types.CLUSTER_ROLE_BINDING, Scope.ALL);
        this.deployments = caches.add(Types.DEPLOYMENT, MANAGED);
        this.services = caches.add(Types.SERVICE, MANAGED);
        this.secrets = caches.add(Types.SECRET, MANAGED);
        this.configMaps = caches.add(Types.CONFIG_MAP, MANAGED.metadataOnly());
        this.validatingWebhooks = caches.add(Types.VALIDATING_WEBHOOKS, MANAGED);
        this.mutatingWebhooks = caches.add(Types.MUTATING_WEBHOOKS, MANAGED);
        this.catalogPods = caches.add(Types.POD, Scope.withLabel(Labels.CATALOG));
        this.bindings = new Bindings(this);
        caches.trackApisIn(crds);
        caches.trackApisIn(apiServices);
    }

    /** For reads of what no cache holds. */
    public Kube kube() {
        return kube;
    }

    public Leadership leadership() {
        return leadership;
    }

    public Writer writer() {
        return writer;
    }

    public Apis apis() {
        return caches.apis();
    }

    public Events events() {
        return events;
    }

    public Instant now() {
        return clock.instant();
    }

    /** The CSVs of a namespace that are no copies. */
    public List<ClusterServiceVersion> originals(String namespace) {
        return csvs.in(namespace).stream().filter(csv -> !csv.isCopy()).toList();
    }

    /** Whether a namespace exists and is not being deleted, so that objects can be made in it. */
    public boolean isActive(String namespace) {
        return namespaces
                .get(Key.cluster(namespace))
                .filter(found -> !found.isDeleting())
                .isPresent();
    }

    /** An object from whichever cache holds it. */
    public Optional<Resource> cached(Gvk gvk, Key key) {
        return caches.find(gvk, key);
    }

    /** The cache of any kind that a bundle ships. One that is not always watched holds the metadata of managed objects. */
    public Cache<?> watching(ApiType type) {
        return caches.watching(type);
    }

    /** Tells of each cache that {@link #watching} starts, before it fills. */
    public void onNewCache(Consumer<Cache<KubeObject>> listener) {
        caches.onNewCache(listener);
    }

    /** Completes when every cache is full. */
    public CompletableFuture<?> start() {
        return caches.start();
    }

    private static boolean isOwnFieldManager(String name) {
        return name.startsWith(Kube.FIELD_MANAGER) || name.startsWith("olm.");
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

    @Override
    public void close() {
        caches.close();
        events.close();
    }

    /** The Roles of a namespace; for the empty name, the ClusterRoles. */
    public List<KubeObject> roles(String namespace) {
        return namespace.isEmpty() ? clusterRoles.all() : roles.in(namespace);
    }
}
