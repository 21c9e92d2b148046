package dev.jolm.manager.v0.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Problem;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.write.ObjectWriter;
import java.util.ArrayList;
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
        return misfit(settings, release)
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

    /** Why they cannot be rendered for a release, or the field that a patch misspells. */
    public Optional<Problem> misfit(DeploymentSettings settings, RenderedBundle release) {
        return settings.problemWith(release, proxy)
                .or(() -> settings.patches().isEmpty() ? Optional.empty() : unknownField(settings, release));
    }

    /** A write drops unknown fields, because published CSVs have them. One that a patch adds is a mistake. */
    private Optional<Problem> unknownField(DeploymentSettings settings, RenderedBundle release) {
        List<ObjectNode> patched = release.with(RenderConfig.of(settings.overrides(proxy, ImageRewrites.NONE)))
                .deployments();
        List<ObjectNode> plain = release.with(RenderConfig.of(new DeploymentOverrides(settings.config(), proxy)))
                .deployments();
        for (int i = 0; i < patched.size(); i++) {
            List<String> added = new ArrayList<>(unknownFields(patched.get(i)));
            if (!added.isEmpty()) {
                added.removeAll(unknownFields(plain.get(i)));
            }
            if (!added.isEmpty()) {
                return Optional.of(new Problem(
                        SubscriptionReason.InvalidPatch,
                        "for " + release.csv().name() + ", " + UpgradeAnnotations.PATCHES + " gives Deployment "
                                + new KubeObject(patched.get(i)).name() + " the unknown field "
                                + UntrustedTextFormatter.list(added, 3) + "; check its spelling"));
            }
        }
        return Optional.empty();
    }

    /** Without list indexes, which a patch can shift. */
    private List<String> unknownFields(ObjectNode deployment) {
        return writer.unknownFields(deployment).stream()
                .map(path -> path.replaceAll("\\[\\d+]", "[]"))
                .toList();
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
