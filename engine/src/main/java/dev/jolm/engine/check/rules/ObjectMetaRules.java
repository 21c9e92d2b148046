package dev.jolm.engine.check.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.engine.check.finding.CheckRule;
import java.util.Locale;

/** The name, labels and annotations of an object. */
final class ObjectMetaRules {
    private static final int MAX_ANNOTATION_BYTES = 256 << 10;

    private ObjectMetaRules() {}

    /** @param rejection the rule to report for values that the API server rejects */
    static void check(
            ManifestField object,
            KubernetesNameFormat form,
            CheckRule rejection,
            BundleFindingReporter bundleFindings) {
        form.check(object.at("/metadata/name"), rejection, bundleFindings);
        labelsAndAnnotations(object.get("metadata"), rejection, bundleFindings);
    }

    static void labelsAndAnnotations(
            ManifestField metadata, CheckRule rejection, BundleFindingReporter bundleFindings) {
        ManifestField labels = metadata.get("labels");
        for (String key : labels.keys()) {
            entry(labels.get(key), key, rejection, bundleFindings);
            KubernetesNameFormat.LABEL_VALUE.check(labels.get(key), rejection, bundleFindings);
        }
        ManifestField annotations = metadata.get("annotations");
        long size = 0;
        for (String key : annotations.keys()) {
            entry(annotations.get(key), key.toLowerCase(Locale.ROOT), rejection, bundleFindings);
            size += key.length() + annotations.get(key).text().getBytes(UTF_8).length;
        }
        if (size > MAX_ANNOTATION_BYTES) {
            bundleFindings.add(
                    rejection,
                    annotations,
                    annotations + " take " + size + " bytes, but Kubernetes allows only " + MAX_ANNOTATION_BYTES,
                    "shorten the longest");
        }
    }

    private static void entry(
            ManifestField value, String key, CheckRule rejection, BundleFindingReporter bundleFindings) {
        if (!KubernetesNameFormat.KEY.allows(key)) {
            bundleFindings.add(
                    rejection, value, "the key of " + value + " is not valid", KubernetesNameFormat.KEY.advice());
        }
        if (value.isPresent() && !value.json().isTextual()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_FIELD,
                    value,
                    value + " is not a string, which upstream OLM rejects or drops",
                    "put it in quotes");
        }
    }
}
