package dev.jolm.manager.v0.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.upstream.DeploymentAdoptionPolicy;
import dev.jolm.engine.upstream.ManagedFieldsMigrator;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adopts objects that upstream OLM created. */
public final class UpstreamObjectAdopter {
    private static final String APPLIED_HASH = Labels.JOLM_PREFIX + "applied";
    private static final List<ApiType> ADOPTED_IN_FULL =
            List.of(BuiltInTypes.DEPLOYMENT, BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS);

    private UpstreamObjectAdopter() {}

    static boolean wasNeverApplied(Resource live) {
        return live.annotations().keySet().stream().noneMatch(key -> key.startsWith(APPLIED_HASH));
    }

    /**
     * Adopts a Deployment that upstream OLM created without changing it, if possible.
     *
     * @param wanted renders the Deployment as for a first install
     * @return whether it stays unchanged; if not, the caller must apply it
     */
    public static boolean adoptUnchanged(
            CsvReconcileContext context,
            ObjectKey deployment,
            Supplier<ObjectNode> wanted,
            DeploymentOverrides overrides,
            CsvObjectWriteCollector writes) {
        KubeObject live = context.builtIn()
                .deployments
                .get(deployment)
                .filter(found -> wasNeverApplied(found) && !found.isDeleting())
                .orElse(null);
        if (live == null) {
            return false;
        }
        var kept = new DeploymentAdoptionPolicy(wanted.get(), overrides, live);
        if (!kept.isKept()) {
            if (!kept.mayBeKept()) {
                return false;
            }
            writes.add(
                    "adopt " + live.describe(),
                    new CsvComponentHealth(
                            CsvComponentHealth.Finding.UNADOPTED, live.describe() + " was created by upstream OLM"),
                    () -> {
                        // Take the fields over now, so that an upgrade's preflight sees what its apply would remove.
                        takeFields(
                                context.kube(),
                                context.writer(),
                                BuiltInTypes.DEPLOYMENT,
                                live.key(),
                                UpstreamOlmDetector.CSV_CONTROLLER);
                        context.writer()
                                .annotate(
                                        live,
                                        Map.of(DeploymentAdoptionPolicy.ANNOTATION, kept.annotationValue()),
                                        List.of());
                    });
        }
        writes.keep(live.json());
        return true;
    }

    /**
     * Whether a CSV is upstream's package server, whose API jolm now serves. Repairing that CSV would take the API
     * back.
     */
    public static boolean isSuperseded(KubernetesKindCaches builtIn, ClusterServiceVersion csv) {
        return UpstreamOlmDetector.isPackageServer(csv)
                && builtIn.apiServices
                        .get(ObjectKey.cluster(UpstreamOlmDetector.PACKAGE_API))
                        .filter(UpstreamOlmDetector::isServedByJolm)
                        .isPresent();
    }

    /**
     * Takes ownership of the fields that an upstream InstallPlan wrote, before a bundle object is first applied.
     *
     * @return the full object, if it changed
     */
    public static Optional<Resource> takeBundleFields(
            KubeClient kube, ObjectWriter writer, ApiType type, @Nullable Resource live) {
        return live != null
                        && !SharedOwnershipMetadata.isFromBundle(live)
                        && takeFields(kube, writer, type, live.key(), UpstreamOlmDetector.PLAN_CONTROLLER)
                ? kube.get(type, live.key()).map(Resource.class::cast)
                : Optional.empty();
    }

    /** Takes ownership of the fields that upstream OLM wrote for a CSV, before the object is first applied. */
    static void takeCsvFields(CacheRegistry cacheRegistry, KubeClient kube, ObjectWriter writer, Resource desired) {
        if (cacheRegistry
                .find(desired.gvk(), desired.key())
                .filter(UpstreamObjectAdopter::wasNeverApplied)
                .isPresent()) {
            ADOPTED_IN_FULL.stream()
                    .filter(type -> type.matches(desired.gvk()))
                    .forEach(type -> takeFields(kube, writer, type, desired.key(), UpstreamOlmDetector.CSV_CONTROLLER));
        }
    }

    /**
     * Whether a dry run failed only because of list items that upstream OLM wrote. The real apply takes them over and
     * removes them.
     */
    public static boolean clashesWithUpstream(@Nullable Resource live, ApiException rejection) {
        return live != null
                && live.label(Labels.MANAGED).isPresent()
                && !SharedOwnershipMetadata.isFromBundle(live)
                && rejection.isInvalid()
                && rejection.getMessage().contains("Duplicate value");
    }

    /**
     * Without ownership, an apply could never remove a field that a later release drops. Reads from the API server,
     * because the caches hold only jolm's managed fields.
     */
    private static boolean takeFields(KubeClient kube, ObjectWriter writer, ApiType type, ObjectKey key, String from) {
        Optional<KubeObject> live = kube.get(type, key);
        Optional<List<ObjectNode>> entries =
                live.flatMap(found -> ManagedFieldsMigrator.transfer(found, from, KubeClient.FIELD_MANAGER));
        entries.ifPresent(handed -> writer.replaceMetadataList(live.orElseThrow(), "managedFields", handed));
        return entries.isPresent();
    }
}
