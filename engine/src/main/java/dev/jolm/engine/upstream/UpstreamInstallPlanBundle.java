package dev.jolm.engine.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import java.util.List;
import java.util.stream.Stream;

/**
 * One bundle of an InstallPlan that upstream OLM created.
 *
 * @param image empty if the manifests are inline in the catalog
 * @param properties the value of the CSV's properties annotation
 */
public record UpstreamInstallPlanBundle(
        String name, ObjectKey catalog, String image, String replaces, String properties) {
    /** Empty for an InstallPlan that jolm created or that cannot be parsed. */
    public static List<UpstreamInstallPlanBundle> of(InstallPlan plan) {
        if (!InstallPlanStepConverter.releases(plan.status()).isEmpty()) {
            return List.of();
        }
        try {
            return plan.status().plan().stream()
                    .map(InstallPlan.Step::resource)
                    .filter(step -> step.kind().equals(ClusterServiceVersion.TYPE.kind())
                            && plan.spec().clusterServiceVersionNames().contains(step.name()))
                    .map(step -> of(plan, step))
                    .filter(release -> !release.packageName().isEmpty())
                    .toList();
        } catch (InputException unreadable) {
            return List.of();
        }
    }

    private static UpstreamInstallPlanBundle of(InstallPlan plan, InstallPlan.StepResource step) {
        var catalog = new ObjectKey(step.sourceNamespace(), step.sourceName());
        return plan.status().bundleLookups().stream()
                .filter(lookup -> lookup.identifier().equals(step.name()))
                .map(lookup -> new UpstreamInstallPlanBundle(
                        step.name(), catalog, lookup.path(), lookup.replaces(), lookup.properties()))
                .findFirst()
                .orElseGet(() -> {
                    JsonNode csv = Json.parse(step.manifest());
                    return new UpstreamInstallPlanBundle(
                            step.name(),
                            catalog,
                            "",
                            csv.at("/spec/replaces").asText(),
                            csv.at("/metadata/annotations")
                                    .path(Labels.PROPERTIES)
                                    .asText());
                });
    }

    public String packageName() {
        return propertiesOfType(BundleProperty.PACKAGE)
                .map(property -> property.text("packageName"))
                .findFirst()
                .orElse("");
    }

    public boolean isFor(Subscription subscription) {
        return subscription.spec().name().equals(packageName());
    }

    boolean needs(UpstreamInstallPlanBundle other) {
        return propertiesOfType(BundleProperty.PACKAGE_REQUIRED)
                        .anyMatch(need -> need.text("packageName").equals(other.packageName()))
                || propertiesOfType(BundleProperty.GVK_REQUIRED)
                        .anyMatch(need -> other.propertiesOfType(BundleProperty.GVK)
                                .map(BundleProperty::gvk)
                                .anyMatch(need.gvk()::equals));
    }

    /** Whether it has a dependency that only a resolver can match. */
    boolean hasConstraints() {
        return Stream.of(BundleProperty.CONSTRAINT, BundleProperty.LABEL_REQUIRED)
                .flatMap(this::propertiesOfType)
                .findAny()
                .isPresent();
    }

    private Stream<BundleProperty> propertiesOfType(String type) {
        return CsvPropertiesAnnotation.read(properties).stream()
                .filter(property -> property.type().equals(type));
    }
}
