package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.patch.DeploymentPatches;
import dev.jolm.engine.patch.ImageRewrites;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a Subscription declares for its operator's Deployments. The CSV keeps a copy of the settings that are in force,
 * so they outlive the Subscription, and stay when an edit is rejected.
 *
 * @param config {@code spec.config}; empty if there is none
 * @param patches the text of {@link UpgradeAnnotations#PATCHES}
 * @param imageRewrites the text of {@link UpgradeAnnotations#IMAGE_REWRITES}
 */
public record DeploymentSettings(ObjectNode config, String patches, String imageRewrites) {
    public static final DeploymentSettings NONE = new DeploymentSettings(Json.object(), "", "");

    private static final String CONFIG = Labels.JOLM_PREFIX + "subscription-config";
    private static final String PATCHES = Labels.JOLM_PREFIX + "subscription-patches";
    private static final String IMAGE_REWRITES = Labels.JOLM_PREFIX + "subscription-image-rewrites";
    private static final String REJECTED = Labels.JOLM_PREFIX + "rejected-settings";
    private static final String APPLIED = Labels.JOLM_PREFIX + "applied-settings";

    /** Every annotation that these settings take on a CSV. */
    public static final List<String> ANNOTATIONS = List.of(CONFIG, PATCHES, IMAGE_REWRITES, REJECTED, APPLIED);

    private static final int MAX_MESSAGE_LENGTH = 2000;

    /** @param settings the hash of the settings that were rejected */
    record Rejection(String settings, String reason, String message) {}

    public static DeploymentSettings of(Subscription subscription) {
        return new DeploymentSettings(
                Json.shallowCopy(subscription.json().at("/spec/config")),
                text(subscription, UpgradeAnnotations.PATCHES),
                text(subscription, UpgradeAnnotations.IMAGE_REWRITES));
    }

    /** Empty if the CSV has no Subscription or several that disagree. It then keeps its settings. */
    public static Optional<DeploymentSettings> wantedFor(ClusterServiceVersion csv, List<Subscription> all) {
        List<DeploymentSettings> wanted = all.stream()
                .filter(subscription -> configuredBy(subscription).contains(csv.key())
                        && DuplicateSubscriptionPolicy.successor(subscription, all)
                                .isEmpty())
                .map(subscription -> wantedFor(csv, subscription))
                .distinct()
                .toList();
        return wanted.size() == 1 ? Optional.of(wanted.get(0)) : Optional.empty();
    }

    /**
     * Patches and rewrites that come with a new pin are meant for the release that it names. One that runs well outside
     * the pin keeps its own. One that does not may need the new ones to start.
     */
    public static DeploymentSettings wantedFor(ClusterServiceVersion csv, Subscription subscription) {
        DeploymentSettings declared = of(subscription);
        boolean leaving = (csv.isIn(CsvPhase.Succeeded) || csv.isIn(CsvPhase.Replacing))
                && VersionPin.excludes(subscription, csv);
        return leaving
                ? new DeploymentSettings(declared.config, text(csv, PATCHES), text(csv, IMAGE_REWRITES))
                : declared;
    }

    /** The CSVs that a Subscription configures. */
    public static List<ObjectKey> configuredBy(Subscription subscription) {
        return Stream.of(
                        subscription.status().installedCSV(),
                        subscription.status().currentCSV())
                .filter(name -> !name.isEmpty())
                .map(name -> new ObjectKey(subscription.namespace(), name))
                .toList();
    }

    public static DeploymentSettings inForceOn(ClusterServiceVersion csv) {
        return new DeploymentSettings(object(csv, CONFIG), text(csv, PATCHES), text(csv, IMAGE_REWRITES));
    }

    /** Whether these settings are in force on a CSV, and its status already reflects them. */
    public boolean areAppliedOn(ClusterServiceVersion csv) {
        return equals(inForceOn(csv))
                && csv.annotation(APPLIED).map(hash()::equals).orElse(true);
    }

    /**
     * The annotations to write before these settings reach a Deployment, so that a restart cannot lose them. They also
     * say that the status still reflects the earlier ones.
     */
    public Map<String, String> beforeApplyingTo(ClusterServiceVersion csv) {
        Map<String, String> annotations = annotations();
        annotations.put(APPLIED, csv.annotation(APPLIED).orElseGet(inForceOn(csv)::hash));
        return annotations;
    }

    /** The annotation to write afterwards, if {@link #beforeApplyingTo} was written. */
    public static Map<String, String> afterApplyingTo(ClusterServiceVersion csv) {
        return csv.annotation(APPLIED).isPresent()
                ? Map.of(APPLIED, inForceOn(csv).hash())
                : Map.of();
    }

    /** Whether they can be rejected. {@code spec.config} alone is applied unchecked, as upstream OLM does. */
    public boolean needsCheck() {
        return !patches.isEmpty() || !imageRewrites.isEmpty();
    }

    /** @throws InputException if an annotation is malformed */
    public DeploymentOverrides overrides(JsonNode proxy, ImageRewrites cluster) {
        return new DeploymentOverrides(
                config, proxy, DeploymentPatches.parse(patches), rewrites().orElse(cluster));
    }

    /** Why these settings cannot be rendered for a release, whose CSV must be valid. */
    public Optional<Problem> problemWith(RenderedBundle release, JsonNode proxy) {
        var reason = SubscriptionReason.InvalidImageRewrite;
        try {
            if (needsCheck()) {
                rewrites();
                reason = SubscriptionReason.InvalidPatch;
                release.with(RenderConfig.of(overrides(proxy, ImageRewrites.NONE)))
                        .deployments();
            }
            return Optional.empty();
        } catch (InputException e) {
            return Optional.of(new Problem(
                    reason,
                    UntrustedTextFormatter.shorten(
                            UntrustedTextFormatter.oneLine(
                                    "for " + release.csv().name() + ", " + e.getMessage()),
                            MAX_MESSAGE_LENGTH)));
        }
    }

    /** The annotations of a CSV on which these settings are in force. */
    public Map<String, String> annotations() {
        Map<String, String> annotations = new TreeMap<>(Map.of(
                CONFIG,
                config.isEmpty() ? "" : Json.canonical(config),
                PATCHES,
                patches,
                IMAGE_REWRITES,
                imageRewrites));
        annotations.values().removeIf(String::isEmpty);
        return annotations;
    }

    /** The annotation that records why these settings are not in force. */
    public Map<String, String> rejectedFor(Problem problem) {
        return Map.of(
                REJECTED,
                Json.tree(new Rejection(hash(), problem.reason(), problem.message()))
                        .toString());
    }

    /** Empty unless exactly these settings were rejected. */
    public Optional<Problem> rejectionOn(ClusterServiceVersion csv) {
        JsonNode rejection = object(csv, REJECTED);
        return rejection.path("settings").asText().equals(hash())
                ? Optional.of(new Problem(
                        rejection.path("reason").asText(),
                        rejection.path("message").asText()))
                : Optional.empty();
    }

    private ImageRewrites rewrites() {
        return ImageRewrites.parse(imageRewrites, UpgradeAnnotations.IMAGE_REWRITES);
    }

    private String hash() {
        return Hashes.sha256(annotations().toString());
    }

    /** Leading white space is kept, because it is part of the YAML. */
    private static String text(Resource object, String annotation) {
        return object.annotation(annotation).orElse("").stripTrailing();
    }

    private static ObjectNode object(ClusterServiceVersion csv, String annotation) {
        try {
            return csv.annotation(annotation)
                    .map(Json::parse)
                    .map(Json::shallowCopy)
                    .orElseGet(Json::object);
        } catch (InputException editedByHand) {
            return Json.object();
        }
    }
}
