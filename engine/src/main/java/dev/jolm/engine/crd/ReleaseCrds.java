package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvExamples;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.convert.ConvertedObject;
import dev.jolm.engine.render.BundleManifestPreparer;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The CRDs that one release installs, and the objects that its users are known to have.
 *
 * @param crds by name, in the current API version
 * @param examples those of its CSV
 */
public record ReleaseCrds(ClusterServiceVersion csv, SortedMap<String, Crd> crds, List<ObjectNode> examples) {
    /** Empty if the catalog does not carry the release's manifests, or its CSV is malformed. */
    public static Optional<ReleaseCrds> of(Bundle bundle) {
        BundleManifests manifests;
        try {
            manifests = BundleManifests.of(bundle.details().get().objects(), bundle.name());
        } catch (InputException absentOrMalformed) {
            return Optional.empty();
        }
        SortedMap<String, Crd> crds = new TreeMap<>();
        manifests.others().stream()
                .filter(object -> BundleObjectKind.of(object.gvk()).equals(Optional.of(BundleObjectKind.CRD)))
                .map(crd -> new Crd(
                        ConvertedObject.of(crd).map(ConvertedObject::json).orElse(crd.json())))
                .forEach(crd -> crds.put(crd.name(), crd));
        ObjectNode csv = BundleManifestPreparer.placeCsv(manifests.csv(), "default");
        csv.withObject("/metadata/annotations")
                .put(Labels.PROPERTIES, CsvPropertiesAnnotation.write(bundle.properties(BundleProperty.PACKAGE)));
        List<ObjectNode> examples = CsvExamples.in(manifests.csv().annotations());
        examples.forEach(example -> example.remove("status"));
        return Optional.of(new ReleaseCrds(ClusterServiceVersion.of(csv), crds, examples));
    }

    /** Whether a webhook converts the objects of one of its CRDs. */
    public boolean converts(Crd crd) {
        return crd.hasWebhook() || ConversionWebhookRenderer.crds(csv).contains(crd.name());
    }
}
