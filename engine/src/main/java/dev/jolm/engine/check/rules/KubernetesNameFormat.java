package dev.jolm.engine.check.rules;

import dev.jolm.engine.check.finding.CheckRule;
import java.util.regex.Pattern;

/** The name formats that Kubernetes requires. */
enum KubernetesNameFormat {
    SUBDOMAIN(
            253,
            "[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*",
            "lower-case letters, digits, - and ."),
    LABEL(63, "[a-z0-9]([-a-z0-9]*[a-z0-9])?", "lower-case letters, digits and -"),
    LETTER_LABEL(63, "[a-z]([-a-z0-9]*[a-z0-9])?", "lower-case letters, digits and -, starting with a letter"),
    PORT(15, "(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*", "lower-case letters, digits and -"),
    PATH_SEGMENT(253, "(?!\\.\\.?$)[^/%]+", "characters other than / and %"),
    LABEL_VALUE(
            63,
            "([A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?)?",
            "letters, digits, -, _ and ., with a letter or digit at each end"),
    KEY(
            317,
            "([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?",
            "letters, digits, -, _ and ., of which at most 63 follow an optional domain and /");

    private final int maxLength;
    private final Pattern form;
    private final String alphabet;

    KubernetesNameFormat(int maxLength, String form, String alphabet) {
        this.maxLength = maxLength;
        this.form = Pattern.compile(form);
        this.alphabet = alphabet;
    }

    boolean allows(String name) {
        return name.length() <= maxLength && form.matcher(name).matches();
    }

    /** Reports a value that does not have this form. */
    void check(ManifestField name, CheckRule rule, BundleFindingReporter bundleFindings) {
        if (!allows(name.text())) {
            bundleFindings.add(
                    rule,
                    name,
                    name + (name.text().isEmpty() ? " is missing" : " \"" + name.text() + "\" is not valid"),
                    name.text().isEmpty() ? "add it" : advice());
        }
    }

    String advice() {
        return "use at most " + maxLength + " " + alphabet;
    }
}
