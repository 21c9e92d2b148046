package dev.jolm.engine.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.render.BundleManifestPreparer;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One bundle of an InstallPlan, with everything that resolution decided about it.
 *
 * @param replaces the value for the CSV's {@code spec.replaces}
 * @param properties the value of the CSV's properties annotation
 * @param dependency whether a Subscription must be created for it
 * @param rollback whether it is a rollback from the release that it replaces
 */
public record ResolvedRelease(
        BundleRef bundle,
        String channel,
        String replaces,
        String properties,
        boolean dependency,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rollback) {

    /** A first install or an upgrade. */
    public ResolvedRelease(BundleRef bundle, String channel, String replaces, String properties, boolean dependency) {
        this(bundle, channel, replaces, properties, dependency, false);
    }

    public String name() {
        return bundle.name();
    }

    /** Empty if the properties cannot be parsed. */
    public Set<Gvk> providedApis() {
        try {
            return CsvPropertiesAnnotation.read(properties).stream()
                    .filter(property -> property.type().equals(BundleProperty.GVK))
                    .map(BundleProperty::gvk)
                    .collect(Collectors.toSet());
        } catch (InputException malformed) {
            return Set.of();
        }
    }

    /** Empty if the properties cannot be parsed, or name none. */
    public Optional<Version> version() {
        try {
            return CsvPropertiesAnnotation.read(properties).stream()
                    .filter(property -> property.type().equals(BundleProperty.PACKAGE))
                    .findFirst()
                    .flatMap(property -> Version.tolerant(property.text("version")));
        } catch (InputException malformed) {
            return Optional.empty();
        }
    }

    /** The CSV to create. It already has its OperatorGroup annotations, which saves a write and a rollout. */
    public ObjectNode csv(BundleManifests manifests, OperatorGroup group) {
        ObjectNode object = BundleManifestPreparer.placeCsv(manifests.csv(), group.namespace());
        object.withObject("/metadata/labels")
                .put(OperatorComponentLabel.of(bundle.packageName(), group.namespace()), "");
        ObjectNode annotations = object.withObject("/metadata/annotations");
        OperatorGroupMembership.annotations(group).forEach(annotations::put);
        annotations
                .put(Labels.PROPERTIES, properties)
                .put(BundleRef.ANNOTATION, Json.tree(bundle).toString());
        if (rollback) {
            annotations.put(RollbackAnnotations.ROLLED_BACK_FROM, replaces);
        }
        object.withArray("/metadata/finalizers").add(Labels.CSV_FINALIZER);
        ObjectNode spec = object.withObject("/spec");
        spec.remove("replaces");
        if (!replaces.isEmpty()) {
            spec.put("replaces", replaces);
        }
        return object;
    }

    public boolean isFor(Subscription subscription) {
        Subscription.Spec spec = subscription.spec();
        return !subscription.isDeleting()
                && spec.name().equals(bundle.packageName())
                && subscription.catalog().equals(bundle.catalogKey())
                && (spec.channel().isEmpty() || spec.channel().equals(channel));
    }
}
