package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds annotations and labels on a Subscription that look like they were meant for jolm but would be ignored. */
public final class AnnotationTypoDetector {
    private static final String DOMAIN = Labels.JOLM_PREFIX.replace("/", "");

    /** jolm's name with any top-level domain or none, and any separator: {@code jolm.io/}, {@code jolm.dev.}. */
    private static final Pattern JOLM_LIKE_KEY =
            Pattern.compile("(?:[^/]+\\.jolm\\.dev|jolm(?:[._-][a-z]{2,4})?)[/._-]([^/]+)");

    private static final List<String> NAMES = UpgradeAnnotations.KEYS.stream()
            .map(key -> key.substring(Labels.JOLM_PREFIX.length()))
            .toList();

    private AnnotationTypoDetector() {}

    /** A message for each mistake, with the key that was most likely meant. */
    public static List<String> of(Subscription subscription) {
        Stream<String> annotations = subscription.annotations().keySet().stream()
                .filter(key -> !UpgradeAnnotations.KEYS.contains(key))
                .sorted()
                .flatMap(key -> annotation(subscription, key).stream());
        Stream<String> labels = subscription.labels().keySet().stream()
                .sorted()
                .flatMap(key -> intendedKeyIfUnset(subscription, key)
                        .map(intendedKey -> key + " is set as a label, which jolm does not read; use the annotation "
                                + intendedKey + ".")
                        .stream());
        return Stream.concat(annotations, labels).toList();
    }

    private static Optional<String> annotation(Subscription subscription, String key) {
        String unknown = "The annotation " + key + " is not known; ";
        if (key.startsWith(Labels.JOLM_PREFIX)) {
            return Optional.of(unknown
                    + intendedKey(key)
                            .map(intendedKey -> "did you mean " + intendedKey + "?")
                            .orElse("the known ones are " + String.join(", ", UpgradeAnnotations.KEYS) + "."));
        }
        return intendedKeyIfUnset(subscription, key).map(intendedKey -> unknown + "did you mean " + intendedKey + "?");
    }

    /** A key that may belong to another tool is not a typo if the annotation that it resembles is also set. */
    private static Optional<String> intendedKeyIfUnset(Subscription subscription, String key) {
        return intendedKey(key)
                .filter(intendedKey -> subscription.annotation(intendedKey).isEmpty());
    }

    private static Optional<String> intendedKey(String key) {
        return nameAfterOurPrefix(key.toLowerCase(Locale.ROOT))
                .flatMap(name -> UntrustedTextFormatter.nearest(name, NAMES))
                .map(name -> Labels.JOLM_PREFIX + name);
    }

    private static Optional<String> nameAfterOurPrefix(String key) {
        int slash = key.indexOf('/');
        // Allow an edit distance of only one, because two would match the domains of other projects.
        if (slash > 0 && UntrustedTextFormatter.editDistance(key.substring(0, slash), DOMAIN) <= 1) {
            return Optional.of(key.substring(slash + 1));
        }
        return Optional.of(JOLM_LIKE_KEY.matcher(key)).filter(Matcher::matches).map(found -> found.group(1));
    }
}
