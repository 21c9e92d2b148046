package dev.jolm.check.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.check.finding.Rule;
import java.util.Locale;

/** The name, labels and annotations of an object. */
final class Metadata {
    private static final int MAX_ANNOTATION_BYTES = 256 << 10;

    private Metadata() {}

    /** @param refusal the rule to report for values that the API server rejects */
    static void check(Spot object, Names form, Rule refusal, Notes notes) {
        form.check(object.at("/metadata/name"), refusal, notes);
        labelsAndAnnotations(object.get("metadata"), refusal, notes);
    }

    static void labelsAndAnnotations(Spot metadata, Rule refusal, Notes notes) {
        Spot labels = metadata.get("labels");
        for (String key : labels.keys()) {
            entry(labels.get(key), key, refusal, notes);
            Names.LABEL_VALUE.check(labels.get(key), refusal, notes);
        }
        Spot annotations = metadata.get("annotations");
        long size = 0;
        for (String key : annotations.keys()) {
            entry(annotations.get(key), key.toLowerCase(Locale.ROOT), refusal, notes);
            size += key.length() + annotations.get(key).text().getBytes(UTF_8).length;
        }
        if (size > MAX_ANNOTATION_BYTES) {
            notes.add(
                    refusal,
                    annotations,
                    annotations + " take " + size + " bytes, but Kubernetes allows only " + MAX_ANNOTATION_BYTES,
                    "shorten the longest");
        }
    }

    private static void entry(Spot value, String key, Rule refusal, Notes notes) {
        if (!Names.KEY.allows(key)) {
            notes.add(refusal, value, "the key of " + value + " is not valid", Names.KEY.advice());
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
