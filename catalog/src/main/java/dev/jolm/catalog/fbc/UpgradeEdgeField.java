package dev.jolm.catalog.fbc;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.files.DocumentField;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fields that declare upgrade edges. Any other spelling is ignored by every tool, so near misses get a warning. */
public enum UpgradeEdgeField {
    REPLACES("replaces", "/spec/replaces", "replace[sd]?(version|release|csv)?"),
    SKIPS("skips", "/spec/skips", "skip(s|ped)?"),
    SKIP_RANGE("skipRange", "/metadata/annotations/olm.skipRange", "skips?(range|release|version)s?");

    private final String inChannel;
    private final String inCsv;
    private final Pattern variants;

    UpgradeEdgeField(String inChannel, String inCsv, String variants) {
        this.inChannel = inChannel;
        this.inCsv = inCsv;
        this.variants = Pattern.compile(variants);
    }

    /** The field that a key resembles, whatever its case and punctuation, with or without OLM's prefix. */
    public static Optional<UpgradeEdgeField> resembledBy(String key) {
        String word = key.toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "")
                .replaceFirst("^(operatorscoreoscom|(operators)?operatorframeworkio)?(olm)?", "");
        return Stream.of(values())
                .filter(field -> field.variants.matcher(word).matches()
                        || (Math.abs(word.length() - field.inChannel.length()) <= 1
                                && UntrustedTextFormatter.editDistance(word, field.inChannel) <= 1))
                .findFirst();
    }

    /** Warns about the keys of a catalog's object that look like an edge and are not read as one. */
    static void warnOfNearMisses(DocumentField object, boolean isChannelEntry, PackageProblemReporter warnings) {
        for (String key : object.keys()) {
            if (!isChannelEntry || Stream.of(values()).noneMatch(field -> field.inChannel.equalsIgnoreCase(key))) {
                resembledBy(key)
                        .ifPresent(field -> warnings.about(CatalogProblem.Topic.MISPLACED_EDGE)
                                .warn(
                                        object.get(key).location(),
                                        key + " is ignored here, and gives no upgrade edge",
                                        "use " + field.inChannel + " in an entry of the olm.channel"));
            }
        }
    }

    /** The JSON pointer of the field in a CSV. */
    public String inCsv() {
        return inCsv;
    }
}
