package dev.jolm.manager.v0.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Problem;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.write.ObjectWriter;
import java.util.List;
import java.util.Optional;

/** Checks a Subscription's settings against an installed release, before they replace those in force. */
public record DeploymentSettingsChecker(ObjectWriter writer, JsonNode proxy, ImageRewrites clusterRewrites) {

    /** The objects that a valid CSV describes itself, without the other manifests of its bundle. */
    public static RenderedBundle release(ClusterServiceVersion csv, OperatorGroup group) {
        return RenderedBundle.of(
                new BundleManifests(csv, List.of()),
                TargetNamespaceCalculator.forCsv(csv, group),
                RenderConfig.DEFAULT);
    }

    /** Why they cannot be rendered, or why the API server would reject the result. A transient error is thrown. */
    public Optional<Problem> problem(DeploymentSettings settings, ClusterServiceVersion csv, OperatorGroup group) {
        if (!settings.needsCheck()) {
            return Optional.empty();
        }
        RenderedBundle release = release(csv, group);
        return settings.problemWith(release, proxy)
                .or(() ->
                        release.with(RenderConfig.of(settings.overrides(proxy, clusterRewrites))).deployments().stream()
                                .flatMap(deployment -> rejection(deployment, group).stream())
                                .findFirst()
                                .map(message -> new Problem(
                                        settings.patches().isEmpty()
                                                ? SubscriptionReason.InvalidImageRewrite
                                                : SubscriptionReason.InvalidPatch,
                                        "for " + csv.name() + ", " + message)));
    }

    private Optional<String> rejection(ObjectNode deployment, OperatorGroup group) {
        try {
            new ObjectApplier(writer.impersonating(group.serviceAccount())).dryRun(deployment);
            return Optional.empty();
        } catch (ApiException e) {
            if (RejectedWriteExplanation.isTransient(e)) {
                throw e;
            }
            return Optional.of("the API server rejects Deployment " + new KubeObject(deployment).name() + ": "
                    + RejectedWriteExplanation.of(e, group, "fix the Subscription's patches or spec.config")
                            .explanation());
        }
    }
}
