package dev.jolm.check.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.check.finding.Rule;
import java.util.Locale;

/** The name, labels and annotations of an object. */
final class Metadata {
    private static final int MAX_ANNOTATION_BYTES = 256 << 10;

    private Metadata() {}

    /** @param rejection the rule to report for values that the API server rejects */
    static void check(Spot object, Names form, Rule rejection, Notes notes) {
        form.check(object.at("/metadata/name"), rejection, notes);
        labelsAndAnnotations(object.get("metadata"), rejection, notes);
    }

    static void labelsAndAnnotations(Spot metadata, Rule rejection, Notes notes) {
        Spot labels = metadata.get("labels");
        for (String key : labels.keys()) {
            entry(labels.get(key), key, rejection, notes);
            Names.LABEL_VALUE.check(labels.get(key), rejection, notes);
        }
        Spot annotations = metadata.get("annotations");
        long size = 0;
        for (String key : annotations.keys()) {
            entry(annotations.get(key), key.toLowerCase(Locale.ROOT), rejection, notes);
            size += key.length() + annotations.get(key).text().getBytes(UTF_8).length;
        }
        if (size > MAX_ANNOTATION_BYTES) {
            notes.add(
                    rejection,
                    annotations,
                    annotations + " take " + size + " bytes, but Kubernetes allows only " + MAX_ANNOTATION_BYTES,
                    "shorten the longest");
        }
    }

    private static void entry(Spot value, String key, Rule rejection, Notes notes) {
        if (!Names.KEY.allows(key)) {
            notes.add(rejection, value, "the key of " + value + " is not valid", Names.KEY.advice());
        }
        if (value.isPresent() && !value.json().isTextual()) {
            notes.add(
                    Rule.UPSTREAM_FIELD,
                    value,
                    value + " is not a string, which upstream OLM rejects or drops",
                    "put it in quotes");
        }
    }
}
