package dev.jolm.manager.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.render.DeploymentOverrides;
import dev.jolm.planner.upstream.AdoptedDeployment;
import dev.jolm.planner.upstream.UpstreamFields;
import dev.jolm.planner.upstream.UpstreamOlm;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes on objects that upstream made. */
public final class UpstreamAdoption {
    private static final String APPLIED_HASH = Labels.JOLM_PREFIX + "applied";
    private static final List<ApiType> ADOPTED_IN_FULL =
            List.of(Types.DEPLOYMENT, Types.VALIDATING_WEBHOOKS, Types.MUTATING_WEBHOOKS);

    private UpstreamAdoption() {}

    static boolean wasNeverApplied(Resource live) {
        return live.annotations().keySet().stream().noneMatch(key -> key.startsWith(APPLIED_HASH));
    }

    /**
     * Leaves one of a CSV's Deployments as upstream made it, if it can be.
     *
     * @param wanted renders it as for a first install
     * @return whether it is left so; if not, it has to be put among the changes
     */
    public static boolean keeps(
            CsvContext context,
            Key deployment,
            Supplier<ObjectNode> wanted,
            DeploymentOverrides overrides,
            PendingWrites writes) {
        KubeObject live = context.cluster()
                .builtIn
                .deployments
                .get(deployment)
                .filter(found -> wasNeverApplied(found) && !found.isDeleting())
                .orElse(null);
        if (live == null) {
            return false;
        }
        var kept = new AdoptedDeployment(wanted.get(), overrides, live);
        if (!kept.isKept()) {
            if (!kept.mayBeKept()) {
                return false;
            }
            writes.add(
                    "adopt " + live.describe(),
                    new Health(Health.Finding.UNADOPTED, live.describe() + " was made by upstream OLM"),
                    () -> {
                        // Now, so that the preflight of an upgrade sees what its apply would drop.
                        takeFields(
                                context.cluster().kube(),
                                context.writer(),
                                Types.DEPLOYMENT,
                                live.key(),
                                UpstreamOlm.CSV_CONTROLLER);
                        context.writer().annotate(live, Map.of(AdoptedDeployment.ANNOTATION, kept.mark()), List.of());
                    });
        }
        writes.keep(live.json());
        return true;
    }

    /** Whether a CSV is upstream's package server, whose API jolm now serves. Repairing it would take the API back. */
    public static boolean isSuperseded(BuiltInCaches builtIn, ClusterServiceVersion csv) {
        return UpstreamOlm.isPackageServer(csv)
                && builtIn.apiServices
                        .get(Key.cluster(UpstreamOlm.PACKAGE_API))
                        .filter(UpstreamOlm::isServedByJolm)
                        .isPresent();
    }

    /**
     * Makes the fields that a plan of upstream's wrote ours, before a bundle's object is first applied.
     *
     * @return the whole object, if that changed it
     */
    public static Optional<Resource> takeBundleFields(Kube kube, Writer writer, ApiType type, @Nullable Resource live) {
        return live != null
                        && !Ownership.isFromBundle(live)
                        && takeFields(kube, writer, type, live.key(), UpstreamOlm.PLAN_CONTROLLER)
                ? kube.get(type, live.key()).map(Resource.class::cast)
                : Optional.empty();
    }

    /** Makes the fields that upstream wrote for a CSV ours, before such an object is first applied. */
    static void takeCsvFields(Caches caches, Kube kube, Writer writer, Resource desired) {
        if (caches.find(desired.gvk(), desired.key())
                .filter(UpstreamAdoption::wasNeverApplied)
                .isPresent()) {
            ADOPTED_IN_FULL.stream()
                    .filter(type -> type.matches(desired.gvk()))
                    .forEach(type -> takeFields(kube, writer, type, desired.key(), UpstreamOlm.CSV_CONTROLLER));
        }
    }

    /** Whether a dry run was rejected only for list items of upstream's, which the real apply takes over and drops. */
    public static boolean clashesWithUpstream(@Nullable Resource live, ApiException rejection) {
        return live != null
                && live.label(Labels.MANAGED).isPresent()
                && !Ownership.isFromBundle(live)
                && rejection.isInvalid()
                && rejection.getMessage().contains("Duplicate value");
    }

    /** Or an apply could never remove what a later release drops. Caches hold only our own managed fields. */
    private static boolean takeFields(Kube kube, Writer writer, ApiType type, Key key, String from) {
        Optional<KubeObject> live = kube.get(type, key);
        Optional<List<ObjectNode>> entries =
                live.flatMap(found -> UpstreamFields.handOver(found, from, Kube.FIELD_MANAGER));
        entries.ifPresent(handed -> writer.replaceMetadataList(live.orElseThrow(), "managedFields", handed));
        return entries.isPresent();
    }
}
