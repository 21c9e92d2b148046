package dev.jolm.engine.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.Manifests;
import dev.jolm.engine.group.TargetNamespaces;
import dev.jolm.engine.rbac.RbacObjects;
import dev.jolm.engine.render.RenderedBundle;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Identifies what one InstallPlan installs and grants. An approval is for this, never for a name. */
public final class PlanFingerprint {
    /** On an InstallPlan: its fingerprint when it was last judged. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "fingerprint";

    private static final int LENGTH = 40;

    private PlanFingerprint() {}

    /** It depends on no live object but the OperatorGroup's spec, so it can be computed for a plan that is steps ahead. */
    public static String of(
            List<ResolvedRelease> releases, Function<BundleRef, Manifests> manifests, OperatorGroup group) {
        return of(RenderedRelease.allOf(releases, manifests, group), group);
    }

    /** As above, for releases that are rendered already. */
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

    /** Where the permissions hold. A selector counts as written, since namespaces come and go under it. */
    public static String targets(OperatorGroup group) {
        if (TargetNamespaces.bySelector(group)) {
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
                        Json.shallowCopy(object.json()).retain(RbacObjects.PERMISSION_FIELDS)));
        return permissions;
    }
}
