package dev.jolm.engine.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.engine.render.RenderedBundle;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Identifies what an InstallPlan installs and grants. An approval applies to a fingerprint, never to a name. */
public final class InstallPlanFingerprint {
    /** The annotation with an InstallPlan's fingerprint as of its last evaluation. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "fingerprint";

    private static final int LENGTH = 40;

    private InstallPlanFingerprint() {}

    /** Depends on no live object except the OperatorGroup's spec, so it can be computed for future upgrade steps. */
    public static String of(
            List<ResolvedRelease> releases, Function<BundleRef, BundleManifests> manifests, OperatorGroup group) {
        return of(RenderedRelease.allOf(releases, manifests, group), group);
    }

    /** The fingerprint of releases that are already rendered. */
    public static String of(List<RenderedRelease> releases, OperatorGroup group) {
        ObjectNode content = Json.object().put("namespace", group.namespace()).put("targets", targets(group));
        for (RenderedRelease planned : releases) {
            BundleRef bundle = planned.release().bundle();
            content.withObjectProperty("bundles")
                    .putObject(planned.name())
                    .put("digest", bundle.digest())
                    .put("convert", bundle.convert())
                    .set("permissions", permissions(planned.bundle()));
        }
        return Hashes.sha256(Json.canonical(content)).substring(0, LENGTH);
    }

    /** Where the permissions apply. A selector is used as written, because the namespaces that match it change. */
    public static String targets(OperatorGroup group) {
        if (TargetNamespaceCalculator.bySelector(group)) {
            return "the namespaces that match " + Json.canonical(group.json().at("/spec/selector"));
        }
        Set<String> listed = new TreeSet<>(group.spec().targetNamespaces());
        return listed.isEmpty() ? "all namespaces" : String.join(", ", listed);
    }

    private static ObjectNode permissions(RenderedBundle bundle) {
        ObjectNode permissions = Json.object();
        bundle.bundleObjects().stream()
                .filter(object -> object.bundleKind().isRbac())
                .forEach(object -> permissions.set(
                        object.kind() + " " + object.name(),
                        Json.shallowCopy(object.json()).retain(RbacObjectHelpers.PERMISSION_FIELDS)));
        return permissions;
    }
}
